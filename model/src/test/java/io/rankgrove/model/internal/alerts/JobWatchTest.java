package io.rankgrove.model.internal.alerts;

import static io.rankgrove.model.internal.alerts.AlertKind.FAILED;
import static io.rankgrove.model.internal.alerts.AlertKind.HELD_UP;
import static io.rankgrove.model.internal.alerts.AlertKind.HUNG;
import static io.rankgrove.model.internal.alerts.AlertKind.SILENT;
import static io.rankgrove.model.internal.alerts.AlertKind.STRAGGLER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.heap.HeapJob;
import io.rankgrove.testing.CountedReads;
import io.rankgrove.testing.RankSecond;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class JobWatchTest {

  private static final long START_MS = 1_800_000_000_000L;
  private static final int RANKS = 4;

  private final int[] sequences = new int[RANKS];
  private final List<Alert> news = new ArrayList<>();
  private long nowMs = START_MS;
  private long mergedUntilMs = Long.MAX_VALUE;
  private HeapJob job = newJob("job");
  private JobWatch watch = newWatch(List.of());

  @Test
  void aStragglerIsOneEpisodeWithItsStartItsFunctionAndItsEnd() {
    run(60, rank -> RankSecond.working(0.6));
    assertThat(news).isEmpty();

    run(60, rank -> RankSecond.working(rank == 2 ? 0.9 : 0.6));
    assertThat(watch.figures().orElseThrow().imbalance()).isCloseTo(0.9 / 0.675, within(1e-6));
    assertThat(watch.figures().orElseThrow().waitingShare()).isCloseTo(0.325, within(1e-6));
    run(60, rank -> RankSecond.working(0.6));

    assertThat(news)
        .extracting(Alert::id, Alert::kind, Alert::ranks, Alert::sinceMs, Alert::untilMs)
        .containsExactly(
            tuple(news.get(0).id(), STRAGGLER, List.of(2), at(60), null),
            tuple(news.get(0).id(), STRAGGLER, List.of(2), at(60), at(120)));
    assertThat(news.get(0).raisedMs()).isLessThan(at(80));
    assertThat(news.get(0).path()).containsExactly("main", "solve");
    assertThat(news.get(0).message()).contains("rank 2", "times");
  }

  @Test
  void theHistoryIsOpenedOnceForEachLookThatFindsNewData() {
    CountedReads reads = new CountedReads(job);
    watch =
        new JobWatch(reads, AlertThresholds.DEFAULT, List.of(), () -> Instant.ofEpochMilli(nowMs));

    run(10, rank -> RankSecond.working(0.6));
    run(6, rank -> null);

    assertThat(reads.opened).hasSize(8);
    assertThat(reads.queries).hasSize(5);
    assertThat(watch.figures().orElseThrow().waitingShare()).isCloseTo(0.4, within(1e-6));
  }

  @Test
  void aStragglerThatWandersIsAnEpisodeOnEachRank() {
    run(40, rank -> RankSecond.working(rank == 0 ? 0.9 : 0.5));
    run(40, rank -> RankSecond.working(rank == 3 ? 0.9 : 0.5));

    assertThat(watch.alerts())
        .extracting(Alert::ranks, Alert::isOpen)
        .containsExactly(tuple(List.of(0), false), tuple(List.of(3), true));
  }

  @Test
  void anAlertStopsNamingARankThatHasRecovered() {
    run(40, rank -> RankSecond.working(rank >= 2 ? 0.9 : 0.5));
    run(40, rank -> RankSecond.working(rank == 3 ? 0.9 : 0.5));

    assertThat(news)
        .allMatch(it -> it.isOpen() && it.id().equals(news.get(0).id()))
        .extracting(Alert::ranks)
        .containsExactly(List.of(2, 3), List.of(3));
  }

  @Test
  void alertsThatShareASymptomEachNameTheirOwnRanksThatAreStillSlow() {
    Episodes episodes = new Episodes(List.of(), () -> Instant.ofEpochMilli(nowMs));
    episodes.update("job", List.of(slow(1, 2), slow(3, 4)), alert -> nowMs);

    for (; nowMs <= at(10); nowMs += 2_000) {
      episodes.update("job", List.of(slow(1, 3, 5)), alert -> nowMs);
    }

    assertThat(episodes.alerts())
        .extracting(Alert::message, Alert::ranks, Alert::isOpen)
        .containsExactly(tuple("[1, 5]", List.of(1, 5), true), tuple("[3]", List.of(3), true));
  }

  private static Symptom slow(Integer... ranks) {
    return new Symptom(
        STRAGGLER, List.of(ranks), 0, named -> new Symptom.Evidence(List.of(), named.toString()));
  }

  @Test
  void aThreadThatOnlyListensMakesNoHang() {
    for (int second = 0; second < 60; second++) {
      run(1, rank -> RankSecond.stuckIn("solve"));
      for (int rank = 0; rank < RANKS; rank++) {
        Fragment delta =
            RankSecond.receivingFrom(rank ^ 1).delta("job", rank, RANKS, second, nowMs);
        job.add(delta.toBuilder().thread(1).build(), nowMs);
      }
    }

    assertThat(news).isEmpty();
  }

  @Test
  void aStragglerGoesOnJustBelowTheThresholdAfterItsStartIsForgotten() {
    run(40, rank -> RankSecond.working(rank == 2 ? 0.7 : 0.5));
    run(400, rank -> RankSecond.working(rank == 2 ? 0.6 : 0.5));
    assertThat(news).hasSize(1);

    run(20, rank -> RankSecond.working(0.5));
    assertThat(watch.alerts()).extracting(Alert::untilMs).containsExactly(at(440));
  }

  @Test
  void anEarlierSilenceIsNotTakenForARanksInterval() {
    run(10, rank -> RankSecond.working(0.6));
    run(100, rank -> null);
    run(2, rank -> RankSecond.working(0.6));
    run(36, rank -> null);

    assertThat(watch.alerts()).extracting(Alert::isOpen).containsExactly(false, true);
  }

  @Test
  void aDeadlockIsHungUntilTheRanksGoOn() {
    run(10, rank -> RankSecond.working(0.6));
    run(28, JobWatchTest::deadlocked);
    assertThat(news).isEmpty();

    run(12, JobWatchTest::deadlocked);
    assertThat(news)
        .extracting(Alert::kind, Alert::ranks)
        .containsExactly(tuple(HUNG, List.of(0, 1)));
    assertThat(news.get(0).sinceMs()).isCloseTo(at(10), within(2_000L));
    assertThat(watch.figures().orElseThrow().longestCallSeconds()).isCloseTo(40, within(2.0));

    run(2, rank -> RankSecond.working(0.6));
    assertThat(watch.alerts())
        .extracting(Alert::kind, Alert::untilMs)
        .containsExactly(tuple(HUNG, at(52)));
  }

  @Test
  void aRankThatComputesWhileTheOthersWaitHoldsThemUp() {
    run(10, rank -> RankSecond.working(0.6));
    run(40, rank -> RankSecond.stuckIn(rank == 2 ? "solve" : "MPI_Allreduce"));

    assertThat(news)
        .extracting(Alert::kind, Alert::ranks, Alert::path)
        .containsExactly(tuple(HELD_UP, List.of(2), List.of("main", "solve")));
  }

  @Test
  void aJobThatWaitsForASilentRankIsHung() {
    run(10, rank -> RankSecond.working(0.6));
    run(50, rank -> rank == 2 ? null : RankSecond.stuckIn("MPI_Allreduce"));

    assertThat(news)
        .extracting(Alert::kind, Alert::ranks)
        .containsExactlyInAnyOrder(tuple(SILENT, List.of(2)), tuple(HUNG, List.of(2)));
  }

  @Test
  void aFailureNamesItsCauseEvenIfAVictimIsHeardFirstAndEndsTheRest() {
    run(40, rank -> RankSecond.working(rank == 1 ? 0.9 : 0.5));
    fail(0, "signal:SIGTERM " + at(40));
    run(2, rank -> null);
    fail(2, "abort:42 " + at(39));
    run(100, rank -> null);

    assertThat(watch.alerts())
        .extracting(Alert::kind, Alert::ranks, Alert::isOpen)
        .containsExactly(tuple(STRAGGLER, List.of(1), false), tuple(FAILED, List.of(2), true));
    assertThat(news).hasSize(3).last().returns(at(39), Alert::sinceMs);
    assertThat(news.get(2).message()).contains("rank 2 called MPI_Abort with code 42");
  }

  @Test
  void ranksThatFallSilentOneAfterAnotherAreOneEpisode() {
    run(10, rank -> RankSecond.working(0.6));
    run(40, rank -> rank == 3 ? null : RankSecond.working(0.6));
    run(40, rank -> null);
    run(4, rank -> RankSecond.working(0.6));

    assertThat(news)
        .allMatch(it -> it.kind() == SILENT && it.id().equals(news.get(0).id()))
        .extracting(Alert::ranks, Alert::sinceMs, Alert::isOpen)
        .containsExactly(
            tuple(List.of(3), at(10), true),
            tuple(List.of(0, 1, 2, 3), at(10), true),
            tuple(List.of(0, 1, 2, 3), at(10), false));
    assertThat(news.get(0).message()).startsWith("nothing has come from rank 3 on node3 for 34 s");
  }

  @Test
  void aRecordersRankInNoRegionIsNotSilent() {
    job = newJob("job@run");
    watch = newWatch(List.of());
    run(10, rank -> RankSecond.working(0.6));
    job.add(Fragment.builder("job", "source", sequences[0]++).rankCount(RANKS).build(), nowMs);

    run(100, rank -> rank == 0 ? null : RankSecond.working(0.6));

    assertThat(news).isEmpty();
  }

  @Test
  void aJobThatDeclaresALongIntervalIsSilentOnlyAfterTwoOfThem() {
    Map<String, String> declared = Map.of("rankgrove.interval", "100000");
    job.add(Fragment.builder("job", "source", sequences[0]++).metadata(declared).build(), nowMs);

    run(198, rank -> null);
    assertThat(news).isEmpty();
    assertThat(job.status().state()).isEqualTo(JobState.RUNNING);

    run(8, rank -> null);
    assertThat(news).extracting(Alert::kind).containsExactly(SILENT);
    assertThat(job.status().state()).isEqualTo(JobState.STALLED);
  }

  @Test
  void aJobWhoseDeltasSpanALongTimeIsNotSilentBetweenThem() {
    for (int flush = 0; flush < 4; flush++) {
      Fragment.Builder delta = RankSecond.working(0.6).delta("job", 0, 1, flush, nowMs).toBuilder();
      job.add(delta.span((nowMs - 100_000) * 1_000_000, nowMs * 1_000_000).build(), nowMs);
      run(100, rank -> null);
    }

    assertThat(news).isEmpty();
  }

  @Test
  void aJobThatDoesNotTellThatItSendsSeldomIsSilentOnlyUntilThatIsKnown() {
    for (int flush = 0; flush < 5; flush++) {
      run(1, rank -> RankSecond.working(0.6));
      run(99, rank -> null);
    }

    assertThat(watch.alerts()).extracting(Alert::isOpen).containsExactly(false);
  }

  @Test
  void aNewWatchGoesOnWithAnEpisodeAndTakesNoDowntimeForSilence() {
    run(40, JobWatchTest::deadlocked);
    List<Alert> before = List.copyOf(news);
    nowMs += Duration.ofMinutes(10).toMillis();

    watch = newWatch(before);
    run(20, rank -> null);
    run(40, JobWatchTest::deadlocked);

    assertThat(news).isEqualTo(before).extracting(Alert::kind).containsExactly(HUNG);
  }

  @Test
  void silenceCountsFromWhenTheServerCouldBeReached() {
    run(10, rank -> RankSecond.working(0.6));
    run(20, rank -> null);
    watch.unreachableUntil(nowMs);

    run(28, rank -> null);
    assertThat(news).isEmpty();
    run(6, rank -> null);
    assertThat(news).extracting(Alert::kind).containsExactly(SILENT);
  }

  @Test
  void aMergerThatStandsStillRaisesNothing() {
    run(10, rank -> RankSecond.working(0.6));
    run(20, JobWatchTest::deadlocked);
    mergedUntilMs = nowMs;

    run(300, rank -> null);

    assertThat(news).isEmpty();
  }

  @Test
  void onlyTheLatestEndedEpisodesAreKept() {
    List<Alert> many = new ArrayList<>();
    for (int number = 0; number < Episodes.MOST_ENDED + 5; number++) {
      many.add(new Alert("" + number, "job", SILENT, List.of(), List.of(), 0, number, 1L, ""));
    }
    watch = newWatch(many);

    run(2, rank -> RankSecond.working(0.6));

    assertThat(watch.alerts()).isEqualTo(many.subList(5, many.size()));
  }

  private static RankSecond deadlocked(int rank) {
    return rank < 2 ? RankSecond.receivingFrom(1 - rank) : RankSecond.stuckIn("MPI_Allreduce");
  }

  /** Each rank sends each second, unless it is given null, and the watch looks every other. */
  private void run(int seconds, IntFunction<@Nullable RankSecond> doing) {
    for (int second = 0; second < seconds; second++) {
      nowMs += 1_000;
      for (int rank = 0; rank < RANKS; rank++) {
        RankSecond spent = doing.apply(rank);
        if (spent != null) {
          job.add(spent.delta("job", rank, RANKS, sequences[rank]++, nowMs), nowMs);
        }
      }
      if (nowMs % 2_000 == 0) {
        news.addAll(watch.look());
      }
    }
  }

  private void fail(int rank, String how) {
    job.add(
        Fragment.builder("job", "source", sequences[rank]++)
            .rank(rank)
            .metadata(Map.of("rankgrove.failure", how))
            .build(),
        nowMs);
  }

  private HeapJob newJob(String name) {
    return HeapJob.asServedBy(
        name,
        Limits.DEFAULT,
        () -> Instant.ofEpochMilli(Math.min(nowMs, mergedUntilMs)),
        Duration.ofMinutes(1));
  }

  private JobWatch newWatch(List<Alert> earlier) {
    return new JobWatch(job, AlertThresholds.DEFAULT, earlier, () -> Instant.ofEpochMilli(nowMs));
  }

  private static long at(int second) {
    return START_MS + second * 1_000L;
  }
}
