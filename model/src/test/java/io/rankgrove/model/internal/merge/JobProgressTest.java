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
