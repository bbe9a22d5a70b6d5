package io.rankgrove.cli.internal.options;

import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.model.BadInputException;
import io.rankgrove.views.api.Answer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin for {@code -o FILE}. */
public final class OutputOption {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write to this file.")
  private @Nullable Path output;

  public boolean isColored(Terminal terminal) {
    return terminal.colored() && output == null;
  }

  /** Refuses to write over one of the command's own sources. */
  public void requireApartFrom(List<String> sources) throws IOException {
    if (output == null || isStandardOutput() || !Files.isRegularFile(output)) {
      return;
    }
    for (String source : sources) {
      Path path = Path.of(source);
      if (Files.exists(path) && Files.isSameFile(path, output)) {
        throw new BadInputException(
            "-o would write over the source " + source + "; name another file");
      }
    }
  }

  /** Refuses to write what is no text to a person's terminal. */
  public void requireApartFrom(Terminal terminal) {
    if (terminal.interactive() && isStandardOutput()) {
      throw new BadInputException("this format is binary; write it to a file with -o FILE");
    }
  }

  /**
   * To the file or standard output. A person's terminal gets no control characters but the result's
   * own colours.
   */
  public void deliver(Answer.Body result, boolean colored, Terminal terminal) throws IOException {
    if (!colored && terminal.interactive() && isStandardOutput()) {
      try (OutputStream lines = new PrintableLines(terminal)) {
        result.writeTo(lines);
      }
    } else {
      deliverVerbatim(result, terminal);
    }
  }

  /** Opens the file only now, so that a request that fails leaves an earlier file as it was. */
  private void deliverVerbatim(Answer.Body result, Terminal terminal) throws IOException {
    if (output == null || isStandardOutput()) {
      result.writeTo(terminal.bytes());
      return;
    }
    try (OutputStream file = Files.newOutputStream(output)) {
      result.writeTo(file);
    }
  }

  private boolean isStandardOutput() {
    return output == null || output.toString().equals("-");
  }
}
