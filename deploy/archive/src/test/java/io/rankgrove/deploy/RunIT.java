package io.rankgrove.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A command under {@code run} cannot tell the difference, whichever shell /bin/sh is. */
class RunIT {
  /** bash leaves signals and variables as it gets them. */
  private static final String PROBE =
      """
      #!/usr/bin/env bash
      cat
      cat <&9
      printf '[%s]' "$@" | od -c
      grep '^Sig[BI]' /proc/self/status
      ls /proc/self/fd
      umask
      ulimit -a
      env | grep -av -e '^RANKGROVE_' -e '^OMPI_' -e '^PMIX_' -e '^PYTHONPATH=' -e '^_=' -e '^SHLVL=' | sort | od -c
      printf %s "${PYTHONPATH#*_boot:}" | od -c
      exit 42
      """;

  private static final String SURROUNDINGS =
      """
      bytes=$(printf 'a\\377b')
      umask 027
      ulimit -S -n 900
      echo nine >../nine
      echo input | env --ignore-signal=HUP,PIPE --block-signal=USR2 LC_ALL=C JAVA_OPTS=-XX:+OfTheJob home=mine target=mine \\
        'BASH_FUNC_module%%=() { :; }' odd.name=1 "PYTHONPATH=$bytes" \\
        LAUNCHER probe=1 "$bytes" @../nine '' '*' "it's" --help -- 9<../nine
      """;

  /** Logs each signal, and ends on the last. */
  private static final String LISTENER =
      """
      #!/bin/sh
      for name in INT HUP USR1 USR2 QUIT; do trap "echo $name" $name; done
      trap 'echo TERM; exit 5' TERM
      echo listening
      while kill -0 $PPID; do sleep 0.02; done 2>/dev/null
      """;

  @ParameterizedTest
  @ValueSource(strings = {"sh", "bash --posix"})
  void theCommandKeepsItsArgumentsStreamsSignalsLimitsVariablesAndExitCode(String shell)
      throws IOException {
    RunUser user = RunUser.withoutCompiler();
    user.install("probe=1", PROBE);

    Run alone = user.run(SURROUNDINGS.replace("LAUNCHER", "nice -n 0"));
    Run recorded =
        user.run(SURROUNDINGS.replace("LAUNCHER", shell + " ../bin/rankgrove run --no-server --"));

    assertThat(alone.out()).startsWith("input\nnine\n").contains("377");
    assertThat(recorded.out()).isEqualTo(alone.out());
    assertThat(recorded.exitCode()).isEqualTo(42);
    assertThat(recorded.err()).contains("nothing was recorded");
    assertThat(recorded.err().lines()).allMatch(line -> line.startsWith("rankgrove: "));
    user.assertLeftOnly();
  }

  @ParameterizedTest
  @ValueSource(strings = {"sh", "bash --posix"})
  void aSignalArrivesOnceWhetherItIsForUsOrForTheWholeGroup(String shell) throws IOException {
    RunUser user = RunUser.withoutCompiler();
    user.install("listener", LISTENER);

    try (ChildProcess run =
        user.start("exec " + shell + " ../bin/rankgrove run --no-server listener")) {
      StringBuilder heard = new StringBuilder("listening\n");
      for (String signal : new String[] {"-INT", "USR1", "-USR2", "HUP", "INT", "TERM"}) {
        run.awaitOutput(heard.toString());
        String name = signal.replace("-", "");
        RunUser.signal(name, signal.startsWith("-") ? -run.pid() : run.pid());
        heard.append(name).append('\n');
      }
      Run ended = run.awaitExit();

      assertThat(ended.out()).isEqualTo(heard.toString());
      assertThat(ended.exitCode()).isEqualTo(5);
      assertThat(ended.err()).contains("nothing was recorded");
    }
    user.assertLeftOnly();
  }

  @Test
  void aCommandThatCannotStartGetsTheExitCodeOfAShell() throws IOException {
    RunUser user = RunUser.withoutCompiler();
    Files.createFile(user.root.resolve("data"));

    assertThat(user.run("rankgrove run -- absent").failedWith(127)).contains("absent");
    assertThat(user.run("rankgrove run --no-server -- ../data").exitCode()).isEqualTo(126);
    user.assertLeftOnly();
  }

  @Test
  void afterALauncherItOnlyStartsTheRankAndTheFirstSaysWhy() throws IOException {
    RunUser user = RunUser.withoutCompiler();

    Run ranks =
        user.run("for rank in 0 1; do PMI_RANK=$rank PMI_SIZE=2 rankgrove run -- touch $rank; done")
            .succeeded();

    assertThat(ranks.err()).contains("before the launcher").hasLineCount(1);
    user.assertLeftOnly("0", "1");
  }

  @Test
  void badUsageKeepsTheCommandFromRunningButOurOwnFailureDoesNot() throws IOException {
    RunUser user = RunUser.withoutCompiler();

    assertThat(user.run("rankgrove run -o absent/file -- touch ran").failedWith(2))
        .contains("absent", "-o");
    user.assertLeftOnly();

    Run run =
        user.run("RANKGROVE_JAVA_OPTS=-XX:+NoSuchOption rankgrove run -- touch ran").succeeded();
    assertThat(run.err()).contains("runs without being recorded");
    assertThat(run.out()).isEmpty();
    user.assertLeftOnly("ran");
  }
}
