package io.rankgrove.cli.internal.options;

import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.model.BadInputException;
import io.rankgrove.views.frame.Parameter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin for {@code -o FILE}. */
public final class OutputOption {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write to this file.")
  private @Nullable Path output;

  /** Something that writes itself and leaves the stream open. */
  @FunctionalInterface
  public interface Result {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Only this side knows whether there is a terminal. */
  public List<Map.Entry<String, String>> withColorDecided(
      List<Map.Entry<String, String>> typed, Terminal terminal) {
    List<Map.Entry<String, String>> decided = new ArrayList<>(typed);
    if (terminal.colored() && output == null) {
      Map.Entry<String, String> always = Map.entry(Parameter.COLOR.word(), "always");
      decided.replaceAll(
          p ->
              p.getKey().equals(always.getKey()) && p.getValue().equalsIgnoreCase("auto")
                  ? always
                  : p);
      decided.add(0, always);
    }
    return decided;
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

  /** To the file or standard output. A person's terminal gets no control characters. */
  public void deliver(Result result, Terminal terminal) throws IOException {
    if (terminal.interactive() && isStandardOutput()) {
      try (OutputStream lines = new PrintableLines(terminal)) {
        result.writeTo(lines);
      }
    } else {
      deliverVerbatim(result, terminal);
    }
  }

  /** Keeps the control characters only if they are the result's own colours. */
  public void deliver(Result result, boolean colored, Terminal terminal) throws IOException {
    if (colored) {
      deliverVerbatim(result, terminal);
    } else {
      deliver(result, terminal);
    }
  }

  /** Opens the file only now, so that a request that fails leaves an earlier file as it was. */
  private void deliverVerbatim(Result result, Terminal terminal) throws IOException {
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
