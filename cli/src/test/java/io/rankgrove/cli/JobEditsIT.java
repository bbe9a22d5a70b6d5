package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.intake.IntakeReport;
import io.rankgrove.model.Fragment;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.testing.Fragments;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobEditsIT {
  private static final Path PROFILE = ChildProcess.HOME.resolve("examples/spot/small.cali");

  private final String name = SharedService.newJob("edited");
  private final String other = SharedService.newJob("renamed");

  @Test
  void aRenamedRunGoesOnAndTakesItsPlaceAmongTheRunsOfItsNewName() throws InterruptedException {
    Fragment first =
        rank(name + "@x", 2).rankCount(65).parameters(Map.of("n", "1", "old", "y")).build();
    SharedService.send(rank(other + "@a", 1).build(), first, rank(other + "@c", 3).build());

    rankgrove("jobs", "set", name, "n=2", "old=").succeeded();
    rankgrove("jobs", "rename", name, other + "@b").succeeded();
    IntakeReport late =
        SharedService.send(
            first, first.toBuilder().sequence(1).build(), first.toBuilder().rank(64).build());

    assertThat(List.of(late.applied(), late.repeated(), late.rejected())).containsExactly(2, 1, 0);
    JobSummary job = find(other + "@prev");
    assertThat(job.job()).isEqualTo(other + "@b");
    assertThat(job.ranksSeen()).isEqualTo(2);
    assertThat(job.parameters()).isEqualTo(Map.of("n", "2"));
    assertThat(rankgrove("show", "job:" + other + "#n=2", "--format", "folded").succeeded().out())
        .startsWith("main 3");
    assertThat(rankgrove("show", "job:" + name).failedWith(2))
        .contains("renamed to " + other + "@b");
    assertThat(find(name + "@x").job()).isEqualTo(job.job());
    assertThat(rankgrove("jobs", "rename", other, name + "@x").failedWith(2))
        .contains("first name");
    assertThat(rankgrove("ingest", "--replace", "--job", name + "@x", PROFILE).err())
        .contains("was renamed");
    assertThat(find(job.job()).counters()).isEqualTo(job.counters());
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () ->
                rankgrove("tail", "--once", "--job", other + "@prev").out().contains(other + "@b"));
  }

  @Test
  void anyOtherJobIsRenamedOnceItHasEndedAndKeepsBothNamesUntilItIsDeleted()
      throws InterruptedException {
    SharedService.send(rank(name, 1).build());
    assertThat(rankgrove("jobs", name).out()).containsPattern("running +1/\\? ");
    assertThat(rankgrove("jobs", "rename", name, other).failedWith(2)).contains("is running");
    SharedService.send(rank(name, 1).sequence(1).last(true).build());
    rankgrove("jobs", "rename", name, other).succeeded();

    Fragment[] strangers = {rank(name, 5).source("next").build(), rank(other, 5).rank(64).build()};
    assertThat(SharedService.send(strangers).rejections())
        .hasSize(2)
        .allMatch(rejected -> rejected.message().contains("was renamed to '" + other));
    Run replacing = rankgrove("ingest", "--replace", "--job", name, PROFILE);
    assertThat(replacing.exitCode()).isNotZero();
    assertThat(replacing.err()).contains("was renamed");
    assertThat(find(other).counters()).isEqualTo(new JobSummary.Received(2, 2, 0, 0));
    assertThat(rankgrove("jobs", name).err()).contains("No job matches");

    rankgrove("jobs", "delete", other).succeeded();
    assertThat(SharedService.send(strangers).applied()).isEqualTo(2);
    assertThat(find(name).counters().applied()).isEqualTo(1);
  }

  @Test
  void aSavedJobHasItsEditsAndItsTimes(@TempDir Path directory) throws InterruptedException {
    SharedService.send(
        rank(name + "@1", 1)
            .metadata(Map.of(Fragment.UNKNOWN_RANK_COUNT, "true"))
            .last(true)
            .build());
    rankgrove("jobs", "pin", name + "@*").succeeded();
    rankgrove("jobs", "set", name, "size=8").succeeded();
    rankgrove("jobs", "rename", name, other).succeeded();
    Path file = directory.resolve("saved.rankgrove");
    rankgrove("jobs", "export", other, "-o", file).succeeded();
    rankgrove("jobs", "delete", other).succeeded();
    rankgrove("ingest", file).succeeded();

    assertThat(rankgrove("jobs", other, "--pinned").out())
        .containsPattern(other + " +\\w+ +1/\\? .* 0:01:15 .*pinned; size=8");
    rankgrove("jobs", "unpin", other).succeeded();
    assertThat(find(other).pinned()).isFalse();
  }

  @Test
  void aWaitFollowsItsRunThroughARename() {
    SharedService.send(rank(name + "@old", 1).last(true).build(), rank(name + "@new", 2).build());
    CompletableFuture<Run> waiting =
        CompletableFuture.supplyAsync(() -> rankgrove("jobs", "wait", name, "--timeout", "1m"));

    // This takes long enough for the wait to have seen the run.
    rankgrove("jobs", "pin", name).succeeded();
    rankgrove("jobs", "rename", name, other).succeeded();
    SharedService.send(rank(name + "@new", 2).sequence(1).last(true).build());

    assertThat(waiting.join().succeeded().err()).endsWith("'" + other + "' is complete.\n");
  }

  private static JobSummary find(String job) throws InterruptedException {
    return new JobsClient(new ApiClient(SharedService.get().url())).find(job).orElseThrow();
  }

  private static Fragment.Builder rank(String job, int startSecond) {
    return Fragments.of(Fragments.TIME, "main=1")
        .job(job)
        .span(TimeUnit.SECONDS.toNanos(startSecond), TimeUnit.SECONDS.toNanos(startSecond + 75));
  }
}
