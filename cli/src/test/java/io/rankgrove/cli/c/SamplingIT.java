package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.cli.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which threads and processes are sampled. The scenarios are in workloads.c. */
class SamplingIT extends SamplingCase {
  private Path workloads;

  @BeforeEach
  void preload() throws IOException {
    sampleWith(CBuild.library("rankgrove"));
    workloads = program("cc", "workloads.c");
  }

  @Test
  void tellsRunningFromBlockedFromTheStart() throws IOException {
    run(workloads, "phases");
    SampledTree tree = tree();

    assertThat(tree.samplesIn("program > main > phases > compute")).isGreaterThan(5);
    assertThat(tree.seconds().keySet())
        .anyMatch(path -> path.matches("program > main > phases > rest > .*\\(blocked\\)"))
        .allMatch(path -> path.startsWith("program"));
  }

  @Test
  void findsThreadsThatLiveForAMillisecond() throws IOException {
    run(workloads, "workers");
    SampledTree tree = tree();

    assertThat(tree.samplesIn("(other threads) > long_worker")).isPositive();
    assertThat(tree.samplesIn("(other threads) > c11_worker")).isPositive();
    assertThat(tree.samplesIn("(other threads) > short_worker")).isPositive();
  }

  @Test
  void showsWhereAProgramHangsThatHasNeverWorked() throws IOException {
    try (ChildProcess process = start(workloads, "deadlock")) {
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .untilAsserted(
              () ->
                  assertThat(tree().seconds().keySet())
                      .anyMatch(path -> path.matches("program > main > deadlock.*blocked\\)"))
                      .anyMatch(path -> path.matches(".*threads\\) > take_held_lock.*blocked\\)")));
      process.kill();
    }
  }

  @ParameterizedTest
  @CsvSource({"nothing, complete", "fail_at_once, exited with code 3", "crash_at_once, SIGABRT"})
  void recordsTheCommandHoweverShortItIs(String scenario, String ending) throws IOException {
    start("sh", "-c", "ulimit -c 0; exec \"$0\" $1", workloads, scenario).awaitExit();

    assertThat(recordedPrograms()).containsExactly("workloads");
    assertThat(spooled().ending()).endsWith(ending);
  }

  @Test
  void recordsOnlyTheProgramOfAJobScript() throws IOException {
    Path namedLikeATool = Files.copy(workloads, directory.resolve("sort"));
    String script =
        """
        mkdir out && sleep 0.01 && seq 100000 | gzip | wc -c
        env "$0" compute
        true
        """;

    assertThat(run("sh", "-c", script, namedLikeATool).err()).isEmpty();
    assertThat(recordedPrograms()).containsExactly("sort");
  }

  @Test
  void leavesOutTheChildOfARank() throws IOException {
    run(workloads, "parent");

    assertThat(recordedPrograms()).containsExactly("workloads");
    assertThat(tree().seconds().keySet()).noneMatch(path -> path.contains("compute"));
  }

  @ParameterizedTest
  @CsvSource({"exec, 150", "fork, 0"})
  void takesNoWrapperForARank(String how, int cpuMs) throws IOException {
    run(program("cc", "wrapper.c"), how, cpuMs, workloads, "compute");

    assertThat(recordedPrograms()).containsExactly("workloads");
    assertThat(spooled().ending()).isEqualTo("complete");
  }

  @Test
  void goesOnAfterAnExecThatFails() throws IOException {
    start("sh", "-c", "ulimit -c 0; exec \"$0\"", program("cc", "failed_exec.c", "-ldl"))
        .awaitExit();

    assertThat(tree().samplesIn("go_on")).isPositive();
    assertThat(spooled().ending()).endsWith("SIGABRT");
  }

  @Test
  void leavesItsThreadsAStackBesideLargeThreadLocalData() throws IOException {
    run(program("cc", "large_tls.c"));

    assertThat(tree().samplesIn("main > compute")).isPositive();
  }

  @Test
  void staysOffAtTheRateZero() throws IOException {
    environment.put("RANKGROVE_SAMPLE", "0");

    assertThat(run(workloads, "nothing").err()).isEmpty();
    assertThat(recordedPrograms()).isEmpty();
  }

  @Test
  void warnsOfARateThatIsNoNumber() throws IOException {
    environment.put("RANKGROVE_SAMPLE", "yes");

    assertThat(run(workloads, "nothing").err())
        .contains("RANKGROVE_SAMPLE is 'yes', not 0 or samples a second from 1 to 1000; using 100");
    assertThat(recordedPrograms()).containsExactly("workloads");
  }
}
