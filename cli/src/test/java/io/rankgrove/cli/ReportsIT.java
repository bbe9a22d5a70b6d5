package io.rankgrove.cli;

import static io.rankgrove.cli.DiffCommandTest.profile;
import static io.rankgrove.cli.RanksCommandTest.PER_THREAD;
import static io.rankgrove.cli.SharedService.newJob;
import static io.rankgrove.cli.SharedService.rankgrove;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ranks} and {@code diff} on jobs in the stores. */
class ReportsIT {
  @TempDir Path directory;

  @Test
  void aRunningJobShowsItsSlowMissingAndStaleRanks() {
    String job = newJob("ranks");
    SharedService.send(
        IntStream.range(0, 99)
            .mapToObj(
                rank ->
                    Fragments.of(
                            Fragments.TIME,
                            "main/solve=" + (rank == 70 ? 3 : 2),
                            "main/MPI_Wait=" + (rank == 70 ? 0 : 5))
                        .job(job)
                        .rank(rank)
                        .rankCount(100)
                        .host("node" + rank / 10)
                        .last(rank != 5)
                        .build())
            .toArray(Fragment[]::new));

    Run table = rankgrove("ranks", "job:" + job, "--stale-after", "0ms").succeeded();
    Run csv =
        rankgrove("ranks", "job:" + job, "--path", "main > solve", "--format", "csv").succeeded();

    assertThat(table.out())
        .contains(
            "99 of 100 ranks", "slow: rank 70 on node7", "no data from rank 99", "rank 5 is stale");
    assertThat(csv.out()).hasLineCount(100).contains("\n70,node7,3\n");
    assertThat(csv.err()).isEqualToIgnoringNewLines("warning: no data from rank 99");
  }

  @Test
  void aJobHasTheViewOfItsFileAndNoDifferenceFromIt() {
    String job = newJob("same");
    rankgrove("ingest", "--job", job, PER_THREAD).succeeded();

    assertThat(
            rankgrove("ranks", "job:" + job, "--scaling", "weak", "--format", "csv")
                .succeeded()
                .out())
        .isEqualTo(rankgrove("ranks", PER_THREAD, "--scaling", "weak", "--format", "csv").out());
    assertThat(
            rankgrove("diff", PER_THREAD.getParent(), "job:" + job, "--fail-above", 0)
                .succeeded()
                .out())
        .contains("(+0.0%)", "matched: 100.0% of the base and 100.0% of the new", "passed");
  }

  @Test
  void theGateWorksBetweenAnyMixOfJobsFilesAndStandardInput() throws IOException {
    String prefix = newJob("gate") + "-run";
    for (int run = 0; run < 3; run++) {
      Path file = Files.writeString(directory.resolve(run + ".json"), profile(100 + run, 0));
      rankgrove("ingest", "--job", prefix + run, file).succeeded();
    }
    byte[] slow = profile(150, 0).getBytes(UTF_8);

    Run jobs = rankgrove("diff", "job:" + prefix + 0, "job:" + prefix + 2, "--fail-above", 1);
    Run files = rankgrove("diff", directory + "/*.json", "job:" + prefix + 2, "--fail-above", 1);
    Run piped =
        Run.rankgrove(
            Map.of(),
            slow,
            "diff",
            "job:" + prefix + "*",
            "-",
            "--fail-above",
            10,
            "--server",
            SharedService.get().url());

    assertThat(jobs.exitCode()).as(jobs.err()).isEqualTo(3);
    assertThat(files.succeeded().out()).contains("median of 3 runs", "101 to 102");
    assertThat(piped.exitCode()).as(piped.err()).isEqualTo(3);
    assertThat(piped.out()).contains("median of 3 runs", "101 to 150");
    assertThat(
            rankgrove("diff", "job:" + prefix + 0, "job:absent", "--fail-above", 1).failedWith(2))
        .contains("no job 'absent'");
  }
}
