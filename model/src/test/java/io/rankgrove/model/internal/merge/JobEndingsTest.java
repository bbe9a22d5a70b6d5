package io.rankgrove.model.internal.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.RankFailure;
import io.rankgrove.model.internal.heap.HeapStorage;
import io.rankgrove.model.internal.read.OpenPaths;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobEndingsTest {
  private static final Duration MINUTE = Duration.ofMinutes(1);

  @ParameterizedTest
  @CsvSource({
    "exit:3, rank 2 exited with code 3",
    "signal:SIGSEGV 1700, rank 2 was ended by SIGSEGV",
    "mpi_error:-61 1700, rank 2 was aborted by the MPI library with error -61",
    "abort:0, rank 2 called MPI_Abort with code 0",
    "abort:-1 1700, rank 2 called MPI_Abort with code -1",
    "exception:a.B$C 1700, rank 2 ended with an uncaught a.B$C",
    "'power\033[2Jcut', rank 2 reported: power?[2Jcut"
  })
  void aReportFailsTheJobEvenInALastFragment(String report, String words) {
    JobStatus status = merged(died(2, report).last(true)).status();

    assertThat(status.state()).isEqualTo(JobState.FAILED);
    assertThat(status.warnings()).containsExactly("the job failed: " + words);
    assertThat(status.ranks().get(0).finished()).isFalse();
  }

  @Test
  void exitCodeZeroIsNoFailure() {
    assertThat(merged(died(0, "exit:0").last(true)).status().state()).isEqualTo(JobState.COMPLETE);
  }

  @Test
  void namesTheCauseInAnyOrderOfArrivalAndAcrossPartitions() {
    List<Fragment.Builder> reports =
        new ArrayList<>(
            List.of(
                died(0, "signal:SIGTERM 9500").host("slow clock"),
                died(1, "exception:ConnectionError 10020").host("a"),
                died(2, "abort:42 10000").host("a"),
                died(3, "signal:SIGTERM 10000").host("a")));
    Random random = new Random(1);
    for (int round = 0; round < 30; round++) {
      Collections.shuffle(reports, random);
      JobProgress progress = progress(reports.subList(0, 2)).plus(progress(reports.subList(2, 4)));

      assertThat(progress.status("job", 0, MINUTE).warnings())
          .containsExactly(
              "the job failed: rank 2 called MPI_Abort with code 42; ranks 0-1, 3 died after it");
    }
  }

  @Test
  void aSigtermIsTheCauseOfWhatFollowsItOnItsHost() {
    JobStatus status = merged(died(0, "exit:1 1010"), died(1, "signal:SIGTERM 1000")).status();

    assertThat(status.failure())
        .contains(new RankFailure(1, RankFailure.Kind.SIGNAL, "SIGTERM", 1000));
    assertThat(status.failedRanks()).containsExactly(0, 1);
  }

  @Test
  void pointsToTheRankThatCouldNotReportWhenTheOthersWereTerminated() {
    assertThat(merged(died(0, "signal:SIGTERM"), work().rank(1)).status().warnings())
        .singleElement()
        .asString()
        .contains("rank 0 was ended by SIGTERM", "no ending is known of rank 1", "SIGKILL");
  }

  @Test
  void aRestartClearsTheFailureWhicheverLifeArrivesFirst() {
    Fragment.Builder first = died(0, "exit:1 2000");
    Fragment.Builder second = work().source("again").metadata(Map.of("rankgrove.started", "3000"));

    assertThat(merged(first, second).status().state()).isEqualTo(JobState.RUNNING);
    second.last(true);
    assertThat(merged(first, second).status().state()).isEqualTo(JobState.COMPLETE);
    assertThat(merged(second, first).status().state()).isEqualTo(JobState.COMPLETE);
  }

  @Test
  void withoutTimesARestartIsWhatArrivesLater() {
    Fragment.Builder whole = work().source("other").last(true);

    assertThat(merged(died(0, "exit:1"), whole).status().state()).isEqualTo(JobState.COMPLETE);
    assertThat(merged(whole, died(0, "exit:1")).status().state()).isEqualTo(JobState.FAILED);
  }

  @Test
  void anotherRecorderOfTheSameProcessNeitherClearsNorReplacesTheFailure() {
    Fragment.Builder python = died(0, "exception:ValueError 2000").source("python");
    Fragment.Builder mpi = work().span(1_000_000_000, 2_100_000_000).last(true);

    assertThat(merged(python, mpi).status().state()).isEqualTo(JobState.FAILED);
    assertThat(merged(died(0, "exit:1 2000"), python).status().failure().orElseThrow().detail())
        .isEqualTo("ValueError");
  }

  @Test
  void aBareReportKeepsTheNotesAndTheOpenRegionAndIsNotShown() {
    InMemoryJob job =
        merged(
            work()
                .openNode(0)
                .parameters(Map.of("n", "2"))
                .metadata(Map.of("commit", "abc", "rankgrove.started", "5")),
            died(0, "signal:SIGBUS"),
            work().sequence(2).openNode(0));

    assertThat(job.status().state()).isEqualTo(JobState.FAILED);
    assertThat(job.status().parameters()).isEqualTo(Map.of("n", "2"));
    assertThat(job.frame().run().metadata()).isEqualTo(Map.of("commit", "abc"));
    assertThat(OpenPaths.of(merged(work().openNode(0), died(0, "exit:1")).data(), MINUTE).groups())
        .extracting(OpenPaths.Group::path)
        .containsExactly(List.of("f"));
  }

  @Test
  void otherReservedEntriesReachTheProgressButNotTheStatus() {
    Map<String, String> hint = Map.of("rankgrove.hint", "true");
    JobProgress progress = progress(List.of(work().metadata(hint), died(0, "exit:1")));

    assertThat(progress.metadata()).isEqualTo(hint);
    assertThat(progress.status("job", 0, MINUTE).metadata()).isEmpty();
  }

  @Test
  void theStartIsTheEarliestKnownAndStaysWhenLaterDataArrives() {
    HeapStorage storage = new HeapStorage();
    JobMerger merger = new JobMerger(storage, Limits.DEFAULT);
    List<Long> starts = new ArrayList<>();
    long arrivalMs = 9_000;
    for (Fragment.Builder fragment :
        List.of(
            work().cumulative(true),
            work().cumulative(true).sequence(1),
            work().rank(1).span(8_000_000_000L, 8_500_000_000L),
            work().rank(2).metadata(Map.of("rankgrove.started", "7000")),
            work().rank(3).metadata(Map.of("rankgrove.started", "7500")),
            work().rank(4).metadata(Map.of("rankgrove.started", "soon")))) {
      merger.merge(fragment.build(), arrivalMs++);
      starts.add(storage.progress().status("job", arrivalMs, MINUTE).startedMs());
    }

    assertThat(starts).containsExactly(9_000L, 9_000L, 8_000L, 7_000L, 7_000L, 7_000L);
  }

  @Test
  void silenceCountsOnlyUpToWhereTheMergerIs() {
    JobProgress progress = progress(List.of(work()));
    JobStatus waiting = progress.status("job", 600_000, new Backlog(590_000, 590_000), MINUTE);
    JobStatus silent = progress.status("job", 600_000, new Backlog(500_000, 500_000), MINUTE);

    assertThat(waiting.state()).isEqualTo(JobState.RUNNING);
    assertThat(waiting.staleRanks(Duration.ofSeconds(30))).isEmpty();
    assertThat(waiting.warnings()).singleElement().asString().contains("590 s behind");
    assertThat(silent.state()).isEqualTo(JobState.STALLED);
    assertThat(silent.staleRanks(Duration.ofSeconds(30))).containsExactly(0);
  }

  @Test
  void aLagThatIsNotMeasuredIsNeitherReportedNorTakenForSilence() {
    JobStatus status =
        progress(List.of(work())).status("job", 600_000, new Backlog(0, 590_000), MINUTE);

    assertThat(status.state()).isEqualTo(JobState.RUNNING);
    assertThat(status.staleRanks(Duration.ofSeconds(30))).isEmpty();
    assertThat(status.mergerBehindMs()).isZero();
    assertThat(status.warnings()).isEmpty();
  }

  private static Fragment.Builder work() {
    return Fragments.of(Fragments.TIME, "f=1");
  }

  private static Fragment.Builder died(int rank, String report) {
    return Fragment.builder("job", "source", 1)
        .rank(rank)
        .metadata(Map.of(Fragment.FAILURE, report));
  }

  private static InMemoryJob merged(Fragment.Builder... fragments) {
    InMemoryJob job = new InMemoryJob("job", Limits.DEFAULT);
    for (Fragment.Builder fragment : fragments) {
      job.add(fragment.build());
    }
    return job;
  }

  private static JobProgress progress(List<Fragment.Builder> fragments) {
    HeapStorage storage = new HeapStorage();
    JobMerger merger = new JobMerger(storage, Limits.DEFAULT);
    fragments.forEach(fragment -> merger.merge(fragment.build(), 0));
    return storage.progress();
  }
}
