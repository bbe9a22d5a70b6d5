package io.rankgrove.cli.internal;

import java.io.IOException;

/**
 * One command of rankgrove: a class with picocli's annotations and a constructor without arguments.
 * It has {@code --help} without declaring it. It reports a failure by throwing, and {@link
 * Failures} turns that into one line and an exit code.
 */
public interface Subcommand {
  /** Returns an {@link ExitCode}. The shell flushes the terminal afterwards. */
  int run(Terminal terminal) throws IOException, InterruptedException;
}
