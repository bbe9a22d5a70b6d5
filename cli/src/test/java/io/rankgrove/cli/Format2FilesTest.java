package io.rankgrove.cli;

import static io.rankgrove.testing.FormatSamples.FORMAT_2;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankFailure;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.alerts.Alert;
import io.rankgrove.model.internal.alerts.AlertKind;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.server.json.AlertList;
import io.rankgrove.testing.Format2Jobs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads the saved jobs, spools and alerts among the samples of format 2. */
class Format2FilesTest {
  @Test
  void savedJobsOpenWhole() {
    JobData baseline = read("saved/baseline.rankgrove");

    assertThat(Format2Jobs.status(baseline).job()).isEqualTo("baseline");
    Format2Jobs.assertSolver(baseline);
    Format2Jobs.assertSolversEditsAndCounters(baseline);
    Format2Jobs.assertGraph(read("saved/graph.rankgrove"));
    Format2Jobs.assertPushed(read("saved/pushed.rankgrove"));
  }

  @ParameterizedTest
  @CsvSource({
    "c, 0, rank 0 exited with code 3",
    "python, 1, rank 1 ended with an uncaught ValueError",
    "java, 2,"
  })
  void aSpoolHasItsRanksRegionsRangesAndEnding(String recorder, int rank, String failure) {
    JobData job = read("spools/" + recorder);
    JobStatus status = Format2Jobs.status(job);

    assertThat(status.job()).isEqualTo("recorded@r1");
    assertThat(status.rankCount()).isEqualTo(3);
    assertThat(status.parameters()).isEqualTo(Map.of("n", "8"));
    assertThat(status.ranks())
        .extracting(RankStatus::rank, RankStatus::host)
        .containsExactly(tuple(rank, "node0"));
    assertThat(status.failure().map(RankFailure::describe).orElse(null)).isEqualTo(failure);
    assertThat(status.warnings()).noneMatch(warning -> warning.contains("cannot be read"));
    assertThat(Format2Jobs.values(job, rank, 0, "laps.time"))
        .containsExactly("main=1", "main/solve=3");
    assertThat(Format2Jobs.values(job, rank, 0, "min.time (inc)"))
        .as("a sleep of 20 ms")
        .anyMatch(entry -> entry.matches("main/solve=0\\.0[2-9].*"));
    assertThat(Format2Jobs.ranges(job, 0))
        .hasSize(3)
        .allMatch(range -> range.startsWith(rank + " solve solve "));
  }

  @Test
  void aSpoolOfANewerFormatIsRefused(@TempDir Path spool) throws IOException {
    Files.writeString(spool.resolve("r0.000000.spool"), "RGSPOOL2");

    assertThat(Run.rankgrove("show", spool).failedWith(2))
        .contains("r0.000000.spool", "has format 2", "use the newer release");
  }

  @Test
  void anAlertSaysWhoFailedAndWhetherThatIsOver() {
    List<Alert> alerts =
        FORMAT_2.topic("rankgrove.alerts").stream()
            .map(record -> AlertList.Entry.decode(record.value()))
            .filter(alert -> alert.kind() == AlertKind.FAILED && !alert.job().equals("restored"))
            .toList();

    String segfault = "the job failed: rank 0 was ended by SIGSEGV";
    assertThat(alerts)
        .extracting(Alert::job, Alert::ranks, Alert::sinceMs, Alert::isOpen, Alert::message)
        .containsExactly(
            tuple("restarted", List.of(0), 1_767_225_600_000L, true, segfault),
            tuple("restarted", List.of(0), 1_767_225_600_000L, false, segfault),
            tuple(
                "solver@r1",
                List.of(1),
                1_767_225_620_000L,
                true,
                "the job failed: rank 1 called MPI_Abort with code 42"));
    assertThat(alerts.get(1).id()).isEqualTo(alerts.get(0).id());
  }

  private static JobData read(String name) {
    return Profiles.open(List.of(FORMAT_2.file(name)), ReadOptions.DEFAULT).merge().data();
  }
}
