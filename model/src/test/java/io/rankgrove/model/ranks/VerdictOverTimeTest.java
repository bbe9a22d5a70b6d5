package io.rankgrove.model.ranks;

import static io.rankgrove.testing.Fragments.TIME;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Node;
import io.rankgrove.model.internal.heap.HeapJob;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobStretch;
import io.rankgrove.model.internal.verdict.Straggler;
import io.rankgrove.model.ranks.RankVerdict.Episode;
import io.rankgrove.model.ranks.RankVerdict.Kind;
import io.rankgrove.testing.CountedReads;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.SampledFragments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Eight ranks send every 5 seconds, of which they work a given percentage. */
class VerdictOverTimeTest {
  private static final long START_MS = 1_800_000_000_000L;
  private static final int EVEN = 40;
  private static final int UNSENT = -1;

  @Test
  void aBlipIsNotNamedBesideACostlyRank() {
    IntBinaryOperator work =
        (rank, second) -> rank == 3 ? 80 : rank == 7 && second >= 100 && second < 120 ? 56 : EVEN;

    RankVerdict verdict = verdict(job(240, false, work));

    assertThat(verdict.episodes()).map(Episode::ranks).containsExactly(List.of(3), List.of(7));
    assertThat(verdict.slowRanks()).containsExactly(3);
  }

  @Test
  void aBlipAtTheEndCountsOnlyWhileItMayGoOn() {
    IntBinaryOperator work = (rank, second) -> rank == 0 && second >= 580 ? 56 : EVEN;

    assertThat(verdict(job(600, false, work)).slowRanks()).containsExactly(0);
    assertThat(verdict(job(600, true, work)).kind()).isEqualTo(Kind.BALANCED);
  }

  @ParameterizedTest
  @ValueSource(ints = {20, 45, 120, 300, 900})
  void aStragglerThatWandersForHoursIsSlowWhateverTheLengthOfItsTurns(int turn) {
    JobData job = job(4, 14_400, true, (rank, second) -> second / turn % 4 == rank ? 100 : 50);

    assertThat(verdict(job).slowRanks()).containsExactly(0, 1, 2, 3);
  }

  @Test
  void turnsThatTheHistoryNoLongerShowsAreNotBalanced() {
    IntBinaryOperator work =
        (rank, second) -> second >= 3_600 || second / 25 % 4 == rank ? 100 : 50;

    RankVerdict verdict = verdict(job(4, 7_200, true, work));

    assertThat(verdict.kind()).isEqualTo(Kind.UNKNOWN);
    assertThat(verdict.reason()).contains("waited for 19% of the time", "too coarse");
  }

  @Test
  void turnsThatAreTooShortForAnEpisodeAreNotBalanced() {
    JobData job = job(4, 120, true, (rank, second) -> second / 5 % 4 == rank ? 100 : 50);

    assertThat(verdict(job).reason()).contains("take turns", "costs 50% of the time");
  }

  @Test
  void waitingThatAllRanksShareIsBalancedHoweverLongTheJob() {
    JobData job = job(4, 7_200, true, (rank, second) -> EVEN);

    assertThat(verdict(job).kind()).isEqualTo(Kind.BALANCED);
    assertThat(verdict(until(1_200, job)).kind()).isEqualTo(Kind.BALANCED);
  }

  @Test
  void turnsInAnOldStretchAreNotBalanced() {
    JobData job = job(4, 3_600, true, (rank, second) -> second / 25 % 4 == rank ? 100 : 50);

    assertThat(verdict(until(1_200, job)).reason()).contains("too coarse");
  }

  @Test
  void aCheckpointInAWideWindowIsNoEpisode() {
    IntBinaryOperator work = (rank, second) -> second >= 70 ? 100 : rank == 0 ? 100 : 0;

    assertThat(verdict(job(4, 3_600, true, work)).episodes()).isEmpty();
  }

  @Test
  void anEpisodeAtTheEndOfAPastStretchIsNotOngoing() {
    JobData job = job(120, false, (rank, second) -> rank == 2 && second >= 30 ? 80 : EVEN);

    assertThat(verdict(until(60, job)).episodes()).map(Episode::ongoing).containsExactly(false);
    assertThat(verdict(until(120, job)).episodes()).map(Episode::ongoing).containsExactly(true);
  }

  @Test
  void aStretchThatLacksARankIsNotBalanced() {
    JobData job = job(60, false, (rank, second) -> rank == 3 && second >= 40 ? UNSENT : EVEN);

    assertThat(verdict(new JobStretch(job, Stretch.last(Duration.ofSeconds(10)))).reason())
        .contains("different moments, and this stretch has nothing of rank 3");
  }

  @Test
  void theTimeBeforeARankFellSilentCanBeJudged() {
    JobData job = job(200, false, (rank, second) -> rank == 3 && second >= 60 ? UNSENT : EVEN);

    assertThat(verdict(until(100, job)).reason()).contains("rank 3 fell silent");
    assertThat(verdict(until(50, job)).kind()).isEqualTo(Kind.BALANCED);
  }

  @Test
  void aSampledBackwardPassOnAGpuIsNotTakenForWaiting() {
    assertThat(verdict(onGpus(rank -> rank == 1 ? 9 : 5)).slowRanks()).containsExactly(1);
    assertThat(verdict(onGpus(rank -> 9)).reason()).contains("cannot tell a GPU's work");
  }

  private static JobData onGpus(IntUnaryOperator backwardSeconds) {
    String backward = "~backward (torch/autograd/__init__.py) > ~(GPU backward) > ~(blocked)=";
    List<Fragment> ranks = new ArrayList<>();
    for (int rank = 0; rank < 4; rank++) {
      int seconds = backwardSeconds.applyAsInt(rank);
      ranks.add(
          SampledFragments.delta(
                  rank, 0, "~forward=1", backward + seconds, "all_reduce=" + (9 - seconds))
              .last(true)
              .build());
    }
    return Fragments.merge(ranks).data();
  }

  @Test
  void anEpisodeGetsNoPathFromAFarWiderWindow() {
    HeapJob job = job(2_400, false, (rank, second) -> rank == 2 ? 80 : EVEN);

    assertThat(pathOfRankTwo(job, 300)).map(Node::name).containsExactly("f");
    assertThat(pathOfRankTwo(job, 20)).isEmpty();
  }

  @Test
  void aRunningJobIsOpenedOnceAndItsHistoryOnlyAsFarAsNeeded() {
    HeapJob job = job(600, false, (rank, second) -> rank == 2 ? 80 : EVEN);
    CountedReads whole = new CountedReads(job);
    CountedReads ofThread = new CountedReads(job(600, false, (rank, second) -> EVEN));

    assertThat(verdict(whole).episodes()).map(Episode::path).containsExactly(List.of("f"));
    assertThat(new AcrossRanks().thread(0).report(ofThread).verdict().kind())
        .isEqualTo(Kind.BALANCED);

    assertThat(whole.opened).containsExactly(OptionalInt.empty());
    assertThat(whole.queries).map(HistoryQuery::table).containsExactly(HistoryTable.LOADS);
    assertThat(ofThread.queries).noneMatch(query -> query.starts().holds(windowAt(500)));
  }

  @Test
  void thePathOfAnEpisodeAmongManyRanksIsReadFromAFew() {
    CountedReads job =
        new CountedReads(
            job(64, 120, false, (rank, second) -> rank % 2 == 0 && second >= 60 ? 80 : EVEN));

    assertThat(verdict(job).episodes()).map(Episode::path).containsExactly(List.of("f"));
    assertThat(job.queries)
        .filteredOn(query -> query.table() == HistoryTable.PATHS)
        .map(query -> query.rank().orElseThrow())
        .containsOnly(0, 7, 19, 33, 45, 57);
  }

  private static int windowAt(int second) {
    return Interval.numberFrom(START_MS + 1_000L * second);
  }

  private static List<Node> pathOfRankTwo(HeapJob job, int seconds) {
    Straggler slow = new Straggler(2, START_MS, START_MS + 1_000L * seconds, false, 2, 2, seconds);
    return StragglerPaths.of(job, job.status(), slow, List.of(slow));
  }

  private static JobData until(int second, JobData job) {
    return new JobStretch(job, Stretch.of(new Interval(0, START_MS + 1_000L * second)));
  }

  private static RankVerdict verdict(JobData job) {
    return new AcrossRanks().report(job).verdict();
  }

  private static HeapJob job(int seconds, boolean ends, IntBinaryOperator percentOfWork) {
    return job(8, seconds, ends, percentOfWork);
  }

  private static HeapJob job(
      int ranks, int seconds, boolean ends, IntBinaryOperator percentOfWork) {
    HeapJob job =
        HeapJob.asServedAt(
            "job", Limits.DEFAULT, START_MS + 1_000L * seconds, Duration.ofMinutes(1));
    for (int second = 0; second < seconds; second += 5) {
      long endMs = START_MS + 1_000L * (second + 5);
      for (int rank = 0; rank < ranks; rank++) {
        int percent = percentOfWork.applyAsInt(rank, second);
        if (percent != UNSENT) {
          job.add(
              Fragments.of(TIME, "f=" + percent / 20.0, "MPI_Barrier=" + (100 - percent) / 20.0)
                  .rank(rank)
                  .sequence(second / 5)
                  .span((endMs - 5_000) * 1_000_000, endMs * 1_000_000)
                  .last(ends && second + 5 == seconds)
                  .build(),
              endMs);
        }
      }
    }
    return job;
  }
}
