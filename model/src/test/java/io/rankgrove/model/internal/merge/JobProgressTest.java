package io.rankgrove.model.internal.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.heap.HeapStorage;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class JobProgressTest {
  private static final Duration STALL_AFTER = Duration.ofSeconds(60);

  private final HeapStorage storage = new HeapStorage();
  private final JobMerger merger = new JobMerger(storage, Limits.DEFAULT);

  @Test
  void runsUntilEveryDeclaredRankHasSentItsLastFragment() {
    send(work().rankCount(3).last(true), 0);
    send(work().rank(2).last(true), 0);
    assertThat(at(0).state()).isEqualTo(JobState.RUNNING);
    assertThat(at(0).warnings()).containsExactly("no data from rank 1");

    send(work().rank(1), 0);
    assertThat(at(0).state()).isEqualTo(JobState.RUNNING);

    send(work().rank(1).sequence(1).last(true), 0);
    assertThat(at(1_000_000).state()).isEqualTo(JobState.COMPLETE);
  }

  @Test
  void isNotCompleteWhileRecordersDoNotKnowTheRankCount() {
    Map<String, String> unknown = Map.of(Fragment.UNKNOWN_RANK_COUNT, "true");
    send(work().metadata(unknown), 0);
    send(work().sequence(1).last(true), 0);
    send(work().rank(1).metadata(unknown).last(true), 0);

    assertThat(at(0).state()).isEqualTo(JobState.RUNNING);
    assertThat(at(60_000).state()).isEqualTo(JobState.STALLED);
    assertThat(at(0).warnings()).singleElement().asString().contains("none knew the rank count");

    send(work().rank(2).rankCount(3).last(true), 0);
    assertThat(at(0).state()).isEqualTo(JobState.COMPLETE);
    assertThat(at(0).warnings()).isEmpty();
  }

  @Test
  void knowsTheRankCountOnlyOnceASenderGivesIt() {
    send(work().metadata(Map.of(Fragment.UNKNOWN_RANK_COUNT, "true")).last(true), 0);
    send(work().rank(1).last(true), 0);
    assertThat(at(0).rankCountKnown()).isFalse();

    send(work().rank(2).rankCount(4), 0);
    assertThat(at(0).rankCountKnown()).isTrue();
  }

  @Test
  void ranForAsLongAsItsSendersSayHoweverLateTheirDataCame() {
    send(work().cumulative(true), 50_000);
    assertThat(at(0).duration()).isEmpty();

    send(work().rank(1).span(1_000_000_000, 4_000_000_000L), 90_000);
    send(work().rank(2).span(2_000_000_000, 7_500_000_000L), 90_000);
    assertThat(at(0).duration()).contains(Duration.ofMillis(6_500));
  }

  @Test
  void condensedProgressSaysTheSameWithoutTheRanksThatEndedWell() {
    send(work().rankCount(6).last(true), 9);
    send(work().rank(1).last(true), 1);
    send(work().rank(1).source("restart").last(true), 2);
    send(work().rank(2).metadata(Map.of(Fragment.FAILURE, "signal:SIGTERM")), 3);
    send(work().rank(4), 4);
    JobStatus whole = storage.progress().status("job", 10, Duration.ofMinutes(1));
    JobStatus condensed = storage.progress().condensed().status("job", 10, Duration.ofMinutes(1));

    assertThat(condensed.ranks()).map(RankStatus::rank).containsExactly(1, 2, 4);
    assertThat(condensed).usingRecursiveComparison().ignoringFields("ranks").isEqualTo(whole);
    assertThat(condensed.warnings()).hasSize(3).isEqualTo(whole.warnings());
  }

  @Test
  void oneRunningRankStandsForTheOthersUntilOneFails() {
    send(work().rankCount(5), 1);
    send(work().rank(1), 7);
    send(work().rank(2), 2);
    send(work().rank(3), 3);
    send(work().rank(3).source("restart"), 4);
    assertThat(listed().ranks()).map(RankStatus::rank).containsExactly(1, 3);
    assertThat(listed()).usingRecursiveComparison().ignoringFields("ranks").isEqualTo(at(10));
    assertThat(listed().warnings()).hasSize(2).isEqualTo(at(10).warnings());

    send(work().rank(4).metadata(Map.of(Fragment.FAILURE, "signal:SIGTERM")), 8);
    assertThat(listed()).isEqualTo(at(10));
  }

  private JobStatus listed() {
    return JobProgress.sumCondensed(List.of(storage.progress().condensed()))
        .status("job", 10, Duration.ofMinutes(1));
  }

  @Test
  void doesNotTrustACountThatHasNoRoomForARankWithoutOne() {
    send(work().rankCount(1).last(true), 0);
    send(work().rank(1).metadata(Map.of(Fragment.UNKNOWN_RANK_COUNT, "true")).last(true), 0);

    assertThat(at(0).state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void completesWithTheRanksHeardFromIfSendersJustLeaveTheCountOut() {
    send(work().last(true), 0);
    send(work().rank(1).last(true), 0);

    assertThat(at(0).state()).isEqualTo(JobState.COMPLETE);
  }

  @Test
  void stallsWhenNothingIsAppliedAndRunsAgainWhenSomethingIs() {
    send(work(), 1_000);
    send(work(), 50_000);
    merger.countRejected(55_000);

    assertThat(at(60_999).state()).isEqualTo(JobState.RUNNING);
    assertThat(at(61_000).state()).isEqualTo(JobState.STALLED);
    assertThat(at(61_000).ageMs()).isEqualTo(60_000);

    send(work().sequence(1), 62_000);
    assertThat(at(62_000).state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void waitsForEveryPartOfTheLastFragment() {
    send(work().part(1, 2).last(true), 0);
    assertThat(at(0).state()).isEqualTo(JobState.RUNNING);

    send(work().part(0, 2).last(true), 0);
    assertThat(at(0).state()).isEqualTo(JobState.COMPLETE);
  }

  @Test
  void completesWithARestartedRankAndSaysThatItHadSeveralLives() {
    send(work().source("killed").host("a"), 0);
    send(work().source("restarted").host("b").last(true), 5);

    assertThat(at(5).state()).isEqualTo(JobState.COMPLETE);
    assertThat(at(5).ranks())
        .containsExactly(new RankStatus(0, "b", 1, 2, true, 5, Optional.empty()));
    assertThat(at(5).warnings()).singleElement().asString().contains("several lives", "rank 0");
  }

  @Test
  void runsAgainWhenANewLifeStartsUnderAFinishedName() {
    send(work().last(true), 0);
    send(work().source("second run"), 0);

    assertThat(at(0).state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void countsFilesWithDifferentMetricsAsOneLife() {
    send(work().source("wall.json").cumulative(true), 0);
    send(Fragments.of(Metric.exclusive("rss", "MB"), "f=1").source("rss.json").cumulative(true), 0);

    assertThat(at(0).ranksWithSeveralLives()).isEmpty();
  }

  @Test
  void takesParametersFromTheHighestSequenceWhicheverArrivesFirst() {
    send(work().sequence(2).parameters(Map.of("n", "new")), 0);
    send(work().sequence(1).parameters(Map.of("n", "early")), 0);
    send(work().sequence(3), 0);

    assertThat(at(0).parameters()).isEqualTo(Map.of("n", "new"));
  }

  @Test
  void addsUpTheProgressOfPartitions() {
    send(work().rank(40).rankCount(42), 7);
    HeapStorage other = new HeapStorage();
    new JobMerger(other, Limits.DEFAULT).merge(work().build(), 3);

    JobStatus status = storage.progress().plus(other.progress()).status("job", 10, STALL_AFTER);

    assertThat(status.ranks()).extracting(RankStatus::rank).containsExactly(0, 40);
    assertThat(status.warnings()).containsExactly("no data from ranks 1-39, 41");
    assertThat(status.ageMs()).isEqualTo(3);
  }

  private static Fragment.Builder work() {
    return Fragments.of(Fragments.TIME, "f=1");
  }

  private void send(Fragment.Builder fragment, long arrivalMs) {
    merger.merge(fragment.build(), arrivalMs);
  }

  private JobStatus at(long nowMs) {
    return storage.progress().status("job", nowMs, STALL_AFTER);
  }
}
