package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import io.rankgrove.cli.SpooledJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scenarios are in ingest/c/test/endings.c. */
class CEndingsIT extends CJobCase {
  @BeforeEach
  void leaveAllWritingToTheEnding() {
    environment.put("RANKGROVE_INTERVAL", "600");
  }

  @ParameterizedTest
  @CsvSource({
    "exit_code, exited with code 3",
    "immediate_exit, exited with code 4",
    "exit_after_finish, exited with code 5",
    "handler_exits, exited with code 9",
    "segv, SIGSEGV",
    "bus, SIGBUS",
    "fpe, SIGFPE",
    "abort, SIGABRT",
    "interrupt, SIGINT",
    "overflow, SIGSEGV",
    "overflow_with_handler, SIGSEGV",
    "overflow_in_thread, SIGSEGV",
    "double_free, SIGABRT",
    "failed_assertion_with_handler, SIGABRT",
    "handler_raises_again, SIGTERM",
    "one_shot_handler, SIGSEGV",
    "signal_in_ppoll, SIGTERM",
    "older_interfaces, SIGTERM",
    "immediate_success, complete",
    "graceful_termination, complete",
    "survives, complete",
    "children_die, complete"
  })
  void reportsTheEndingWithoutChangingIt(String scenario, String ending) throws IOException {
    Run unrecorded = start(CBuild.program("endings_unrecorded"), scenario).awaitExit();
    Run recorded = start(CBuild.program("endings"), scenario).awaitExit();

    assertThat(recorded.exitCode()).isEqualTo(unrecorded.exitCode());
    assertThat(recorded.out()).isEqualTo(unrecorded.out());
    assertThat(spooled().ending()).endsWith(ending);
    assertThat(spooled().laps()).contains("step=3");
  }

  @Test
  void reportsACrashOfAThreadThatHoldsTheLibrarysLock() throws IOException {
    assertThat(start(CBuild.program("faults"), "crash_in_library").awaitExit().exitCode())
        .isEqualTo(139);
    assertThat(spooled().ending()).isEqualTo("rank 0 was ended by SIGSEGV");
  }

  @Test
  void announcesItselfAtOnceInAPrivateSpoolWhateverTheUmask() throws IOException {
    try (ChildProcess process =
        start("sh", "-c", "umask 0; exec \"$0\" hang", CBuild.program("faults"))) {
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreException(NoSuchFileException.class)
          .until(() -> spooled().fragments().size() == 1);
      process.kill();
    }
    assertThat(spooled().ending()).isEqualTo("running");
    assertThat(SpooledJob.modeOf(spoolDirectory())).isEqualTo("rwx------");
    assertThat(spooled().modes()).containsExactly("rw-------");
  }

  @Test
  void sharesSegmentsWithTheGroupOfADirectoryThatWasMadeForIt() throws IOException {
    Files.setAttribute(Files.createDirectory(spoolDirectory()), "unix:mode", 02770);
    start(CBuild.program("endings"), "exit_code").awaitExit();

    assertThat(spooled().modes()).containsExactly("rw-rw----");
  }

  @Test
  void leavesInATemporaryDirectoryWhatTheSpoolCannotTake() throws IOException {
    Files.createFile(spoolDirectory());
    environment.put("TMPDIR", directory.toString());
    Run run = start(CBuild.program("endings"), "exit_code").awaitExit();

    try (Stream<Path> files = Files.list(directory)) {
      Path spare = files.filter(Files::isDirectory).findFirst().orElseThrow();
      assertThat(run.err()).contains(spare.toString(), "rankgrove watch --once");
      assertThat(SpooledJob.read(spare).ending()).isEqualTo("rank 0 exited with code 3");
      assertThat(SpooledJob.read(spare).laps()).containsExactly("step=3");
    }
  }

  private SpooledJob spooled() throws IOException {
    return SpooledJob.read(spoolDirectory());
  }
}
