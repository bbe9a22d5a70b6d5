package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.model.Fragment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JavaEndingsIT {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({
    "exit, 3, rank 0 exited with code 3",
    "exitWell, 0, complete",
    "throwInWorker, 0, complete",
    "throwWithOwnSink, 1, rank 0 ended with an uncaught java.lang.IllegalStateException"
  })
  void reportsTheEndingAndKeepsTheStatus(String how, int status, String ending) throws IOException {
    assertThat(start(how).awaitExit().exitCode()).isEqualTo(status);
    assertThat(spooled().ending()).isEqualTo(ending);
    assertThat(spooled().laps()).containsExactly("step=3");
  }

  @Test
  void anExceptionThatClosesTheRecorderOnItsWayOutNeverCompletesTheJob() throws IOException {
    Run run = start("throw").awaitExit();

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.err())
        .startsWith("Exception in thread \"main\" java.lang.IllegalStateException");
    assertThat(spooled().ending()).endsWith("uncaught java.lang.IllegalStateException");
    assertThat(spooled().fragments()).noneMatch(Fragment::last);
    assertThat(SpooledJob.modeOf(spool())).isEqualTo("rwx------");
    assertThat(spooled().modes()).containsExactly("rw-------");
  }

  @Test
  void learnsTheStatusOfSystemExit() throws IOException {
    Run run = start("systemExit").awaitExit();

    assertThat(run.exitCode()).isEqualTo(4);
    assertThat(run.err()).isEmpty();
    assertThat(spooled().ending()).isEqualTo("rank 0 exited with code 4");
    assertThat(spooled().fragments()).noneMatch(Fragment::last);
  }

  @Test
  void announcesItselfAtOnceAndReportsSigterm() throws IOException {
    try (ChildProcess process = start("sleep")) {
      process.awaitOutput("asleep");
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreException(NoSuchFileException.class)
          .until(() -> spooled().fragments().size() == 1);

      assertThat(process.terminate().exitCode()).isEqualTo(143);
    }
    assertThat(spooled().ending()).isEqualTo("rank 0 was ended by SIGTERM");
    assertThat(spooled().laps()).containsExactly("step=3");
  }

  @Test
  void sharesSegmentsWithTheGroupOfADirectoryThatWasMadeForIt() throws IOException {
    Files.setAttribute(Files.createDirectory(spool()), "unix:mode", 02770);
    start("return").awaitExit().succeeded();

    assertThat(spooled().modes()).containsExactly("rw-rw----");
    assertThat(spooled().ending()).isEqualTo("complete");
  }

  @ParameterizedTest
  @ValueSource(strings = {"impatient", "impatientWithOwnSink"})
  void leavesInATemporaryDirectoryWhatCannotBeStored(String how) throws IOException {
    Files.createFile(spool());
    Run run = start(how).awaitExit().succeeded();

    try (Stream<Path> files = Files.list(directory)) {
      Path spare = files.filter(Files::isDirectory).findFirst().orElseThrow();
      assertThat(run.err()).contains("rankgrove watch --once " + spare);
      assertThat(SpooledJob.read(spare).ending()).isEqualTo("complete");
      assertThat(SpooledJob.read(spare).laps()).containsExactly("step=3");
    }
  }

  private ChildProcess start(String how) throws IOException {
    ProcessBuilder command = ChildProcess.commandOfMain(DyingMain.class, how);
    command.command().add(1, "-Djava.io.tmpdir=" + directory);
    command.command().add(1, "-XX:-UsePerfData");
    command.environment().clear();
    command.environment().put("RANKGROVE_SPOOL", spool().toString());
    command.environment().put("RANKGROVE_INTERVAL", "600");
    return new ChildProcess(command);
  }

  private Path spool() {
    return directory.resolve("spool");
  }

  private SpooledJob spooled() throws IOException {
    return SpooledJob.read(spool());
  }
}
