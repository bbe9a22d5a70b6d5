package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.internal.Logging;
import io.rankgrove.cli.internal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.function.ToIntFunction;

/** What a command line did when it ran in this process. */
public record Run(int exitCode, String out, String err) {
  /** Runs rankgrove with no input and an empty environment. Arguments may be paths or numbers. */
  public static Run rankgrove(Object... arguments) {
    return rankgrove(Map.of(), new byte[0], arguments);
  }

  public static Run rankgrove(Map<String, String> environment, byte[] input, Object... arguments) {
    return of(terminal -> Main.run(terminal, texts(arguments)), environment, input);
  }

  /** Runs rankgrove as if a person's terminal showed the results. */
  public static Run onTerminal(Object... arguments) {
    return of(terminal -> Main.run(terminal, texts(arguments)), Map.of(), new byte[0], true);
  }

  /** Runs anything that takes a terminal and returns an exit code. */
  public static Run of(
      ToIntFunction<Terminal> program, Map<String, String> environment, byte[] input) {
    return of(program, environment, input, false);
  }

  private static Run of(
      ToIntFunction<Terminal> program,
      Map<String, String> environment,
      byte[] input,
      boolean interactive) {
    Logging.silence();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int exitCode =
        program.applyAsInt(
            new Terminal(new ByteArrayInputStream(input), out, err, environment, interactive));
    return new Run(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }

  static String[] texts(Object... arguments) {
    return Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
  }

  /** Asserts exit code 0. */
  public Run succeeded() {
    assertThat(exitCode).as("exit code after: %s", err).isZero();
    return this;
  }

  /** Asserts this exit code, no results and a single line of error, which it returns. */
  public String failedWith(int expectedExitCode) {
    assertThat(exitCode).as("exit code after: %s", err).isEqualTo(expectedExitCode);
    assertThat(out).isEmpty();
    assertThat(err).startsWith("rankgrove: ").hasLineCount(1);
    return err.strip();
  }
}
