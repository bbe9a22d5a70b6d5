package io.rankgrove.cli.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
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

  public boolean isGiven() {
    return output != null;
  }

  /** Opens the file only now, so that a request that fails leaves an earlier file as it was. */
  public void deliver(Result result, Terminal terminal) throws IOException {
    if (output == null || output.toString().equals("-")) {
      result.writeTo(terminal.bytes());
      return;
    }
    try (OutputStream file = Files.newOutputStream(output)) {
      result.writeTo(file);
    }
  }
}
