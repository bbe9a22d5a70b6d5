package io.rankgrove.model.internal.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.merge.PartitionCounters;
import io.rankgrove.model.internal.read.RankLoads;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Ranks whose loads come from profiling agents, which push every 15 seconds. */
class PushedLoadsTest {
  private final List<Life> lives = new ArrayList<>();

  /** In seconds, with the cores that it uses in each. */
  private record Life(int from, int until, IntToDoubleFunction cores) {}

  @ParameterizedTest
  @CsvSource({"1, 0", "2, 0", "3, 1"})
  void aRankIsSlowAfterThreeSlowPushes(int pushes, int episodes) {
    live(3, 0, 300, 0.25);
    lives.add(new Life(0, 300, second -> second >= 300 - 15 * pushes ? 0.5 : 0.25));

    assertThat(stragglers(loads(300, 5))).hasSize(episodes);
  }

  @ParameterizedTest
  @CsvSource({"150", "450"})
  void aRankThatJoinsWithinAWideWindowIsAsFastAsTheOther(int joins) {
    live(1, 0, 1_200, 1);
    live(1, joins, 1_200, 1);
    RankLoads loads = loads(1_200, 300);
    WorkWindows work = new WorkWindows(loads);

    assertThat(UnequalLives.evenedWork(loads))
        .isEqualTo(Map.of(0, 1_050.0 - joins, 1, 1_050.0 - joins));
    assertThat(TurnTaking.of(work, work).lostSeconds()).isZero();
  }

  @Test
  void theRanksOfARedeploymentAreComparedWithEachOther() {
    live(4, 0, 100, 0.25);
    live(3, 100, 300, 0.25);
    live(1, 100, 300, 0.75);

    assertThat(stragglers(loads(300, 5)))
        .containsExactly(new Straggler(7, 105_000, 300_000, true, 3, 2, 97.5));
  }

  @Test
  void aShortLifeNeitherHidesASlowRankNorMakesOne() {
    live(3, 0, 605, 1);
    live(1, 0, 605, 1.125);
    live(1, 100, 125, 2);

    assertThat(UnequalLives.evenedWork(loads(605, 5)))
        .isEqualTo(Map.of(0, 600.0, 1, 600.0, 2, 600.0, 3, 675.0, 4, 620.0));
  }

  private void live(int ranks, int from, int until, double cores) {
    IntStream.range(0, ranks).forEach(i -> lives.add(new Life(from, until, second -> cores)));
  }

  private static List<Straggler> stragglers(RankLoads loads) {
    return Stragglers.find(
        new WorkWindows(loads), Stragglers.DEFAULT_RATIO, Stragglers.DEFAULT_DURATION);
  }

  private RankLoads loads(int seconds, int width) {
    List<Interval> windows =
        IntStream.range(0, seconds / width)
            .mapToObj(at -> new Interval(1_000L * width * at, 1_000L * width * (at + 1)))
            .toList();
    List<RankLoads.Rank> ranks = new ArrayList<>();
    List<RankStatus> statuses = new ArrayList<>();
    for (Life life : lives) {
      double[] work = Cells.absent(windows.size());
      for (int second = life.from; second < life.until; second++) {
        work[second / width] =
            Combine.SUM.apply(work[second / width], life.cores.applyAsDouble(second));
      }
      double[] none = new double[work.length];
      long untilMs = 1_000L * life.until;
      statuses.add(new RankStatus(ranks.size(), "", 1, 1, false, untilMs, Optional.empty()));
      ranks.add(new RankLoads.Rank(ranks.size(), 0, untilMs, work, none, none));
    }
    JobStatus status =
        new JobProgress(
                PartitionCounters.EMPTY,
                0,
                statuses,
                Map.of(),
                Map.of(Fragment.PUSH_INTERVAL, "15"))
            .status("app", 1_000L * seconds, Duration.ofMinutes(1));
    return new RankLoads(status, Fragments.TIME, windows, ranks);
  }
}
