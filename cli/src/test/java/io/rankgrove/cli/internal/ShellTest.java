package io.rankgrove.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.Run;
import io.rankgrove.cli.internal.options.LimitOptions;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.views.option.Durations;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

class ShellTest {
  @Command(name = "probe", description = "Does as it is told.")
  static final class Probe implements Subcommand {
    @Mixin LimitOptions limits;
    @Mixin ServerOption server;
    @Parameters String action;

    @Option(names = "--timeout")
    Duration timeout;

    @Override
    public int run(Terminal terminal) throws IOException {
      terminal.println(
          switch (action) {
            case "depth" -> "" + limits.limits().get(Limit.DEPTH);
            case "server" -> server.url();
            case "timeout" -> timeout.toMillis() + " " + Durations.describe(timeout);
            case "bad" -> throw new BadInputException("label '\u001b[2J' is wrong");
            case "missing" -> throw new UncheckedIOException(new NoSuchFileException("a.json"));
            case "memory" -> throw new OutOfMemoryError();
            case "bug" -> throw new IllegalStateException("two\nlines");
            default -> action;
          });
      return ExitCode.SUCCESS;
    }
  }

  private static Run run(String... arguments) {
    return run(Map.of(), arguments);
  }

  private static Run run(Map<String, String> environment, String... arguments) {
    return Run.of(
        terminal -> new Shell(List.of(CommandEntry.of(Probe.class)), terminal).run(arguments),
        environment,
        new byte[0]);
  }

  @Test
  void writesResultsInUtf8AndTakesAnAtSignAsText() {
    assertThat(run("probe", "größe")).isEqualTo(new Run(0, "größe\n", ""));
    assertThat(run("probe", "@pom.xml").out()).isEqualTo("@pom.xml\n");
  }

  @Test
  void helpListsTheCommandsAndEachHasItsOwn() {
    assertThat(run().succeeded().out()).contains("probe", "Does as it is told.");
    assertThat(run("probe", "--help").succeeded().out()).contains("--limit", "label-bytes");
  }

  @Test
  void badUsageGetsOneLineWithASuggestion() {
    assertThat(run("prob").failedWith(2)).contains("unknown command 'prob'", "did you mean probe");
    assertThat(run("probe", "x", "--limt").failedWith(2))
        .contains("unknown option '--limt'", "--limit", "'rankgrove probe --help'");
    assertThat(run("probe").failedWith(2)).contains("Missing required parameter");
  }

  @Test
  void failuresGetOneLineAndTheirExitCode() {
    assertThat(run("probe", "bad").failedWith(2)).isEqualTo("rankgrove: label '?[2J' is wrong");
    assertThat(run("probe", "missing").failedWith(2)).endsWith("a.json: no such file or directory");
    assertThat(run("probe", "memory").failedWith(1)).contains("out of memory", "JAVA_OPTS");
    assertThat(run("probe", "bug").failedWith(1)).contains("two lines", "RANKGROVE_DEBUG");
  }

  @Test
  void debuggingAddsTheStackTrace() {
    assertThat(run(Map.of("RANKGROVE_DEBUG", "1"), "probe", "bug").err()).contains("\tat ");
  }

  @Test
  void limitsAreSetByName() {
    assertThat(run("probe", "depth", "--limit", "depth=20,000").out()).isEqualTo("20000\n");
    assertThat(run("probe", "depth", "--limit", "deep=1").failedWith(2)).contains("depth, label");
    assertThat(run("probe", "depth", "--limit", "depth").failedWith(2)).contains("depth=10000");
  }

  @Test
  void theServerComesFromTheFlagThenTheEnvironmentThenTheDefault() {
    Map<String, String> set = Map.of("RANKGROVE_SERVER", "node7");
    assertThat(run("probe", "server").out()).isEqualTo("http://127.0.0.1:7480\n");
    assertThat(run(set, "probe", "server").out()).isEqualTo("http://node7:7480\n");
    assertThat(run(set, "probe", "server", "--server", "https://a/b/").out())
        .isEqualTo("https://a/b\n");
    assertThat(run("probe", "server", "--server", "ftp://a").failedWith(2)).contains("ftp://a");
  }

  @ParameterizedTest
  @CsvSource({"500ms,500 500ms", "30,30000 30s", "1.5m,90000 90s", "2H,7200000 2h"})
  void lengthsOfTimeHaveUnits(String typed, String expected) {
    assertThat(run("probe", "timeout", "--timeout", typed).out()).isEqualTo(expected + "\n");
  }

  @Test
  void aLengthOfTimeThatCannotBeReadShowsTheForms() {
    assertThat(run("probe", "timeout", "--timeout", "soon").failedWith(2))
        .contains("'soon'", "30s");
  }
}
