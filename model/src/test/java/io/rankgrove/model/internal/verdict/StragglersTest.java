package io.rankgrove.model.internal.verdict;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.read.RankLoads;
import io.rankgrove.testing.Fragments;
import java.util.List;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StragglersTest {
  private final Random random = new Random(1);

  @FunctionalInterface
  private interface Work {
    /** The share of that second in which the rank works. */
    double of(int rank, int second);
  }

  @ParameterizedTest
  @ValueSource(ints = {60, 61, 64})
  void findsOneRankAmong1024WithinTwentySeconds(int onset) {
    Work work =
        (rank, second) ->
            (1 + 0.1 * random.nextGaussian()) * (second < onset || rank == 700 ? 0.9 : 0.6);

    List<Straggler> found = find(loads(1024, onset + 20, work));

    assertThat(found).map(Straggler::rank).containsExactly(700);
    assertThat(found.get(0).ongoing()).isTrue();
    assertThat(found.get(0).sinceMs()).isBetween(60_000L, 65_000L);
    assertThat(found.get(0).ratio()).isCloseTo(1.5, within(0.12));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 4, 16, 1024})
  void takesNeitherPassingNorLastingNoiseForAStraggler(int ranks) {
    double[] speed = IntStream.range(0, ranks).mapToDouble(r -> random.nextGaussian()).toArray();

    assertThat(
            find(
                loads(
                    ranks,
                    600,
                    (rank, second) ->
                        0.6 * (1 + 0.04 * speed[rank] + 0.15 * random.nextGaussian()))))
        .isEmpty();
  }

  @Test
  void aCheckpointOfAnyLengthAndPhaseIsNoStraggler() {
    for (int length = 1; length <= 45; length++) {
      for (int phase = 0; phase < 5; phase++) {
        int from = 30 + phase;
        int to = from + length;
        Work work =
            (rank, second) -> second % 90 < from || second % 90 >= to ? 0.8 : rank == 0 ? 1 : 0.001;

        assertThat(find(loads(4, 300, work))).as("from %d to %d", from, to).isEmpty();
      }
    }
  }

  @Test
  void ranksThatAreMergedUpToDifferentMomentsAreEven() {
    assertThat(
            find(
                loads(
                    8,
                    120,
                    (rank, second) -> rank == 0 ? 0.05 : 0.8,
                    rank -> rank < 2 ? 120_000 : 62_000 + 3_000 * rank)))
        .isEmpty();
  }

  @Test
  void givesAnEpisodeItsEndAndListsTheOngoingOneFirst() {
    Work work = (rank, second) -> rank == (second < 30 ? -1 : second < 90 ? 1 : 3) ? 1 : 0.5;

    assertThat(find(loads(4, 120, work)))
        .containsExactly(
            new Straggler(3, 90_000, 120_000, true, 2, 1.6, 15),
            new Straggler(1, 30_000, 90_000, false, 2, 1.6, 30));
  }

  @Test
  void findsARankWhoseStepsOutlastAWindow() {
    Work work = (rank, second) -> rank == 2 || second % 13 < 9 ? 1 : 0;

    assertThat(find(loads(4, 150, work))).map(Straggler::rank).containsExactly(2);
  }

  @Test
  void looksPastABackwardPassThatHidesTheWaiting() {
    RankLoads plain = loads(2, 30, (rank, second) -> rank == 1 ? 0.6 : 0.2);
    List<RankLoads.Rank> ranks =
        plain.ranks().stream()
            .map(r -> new RankLoads.Rank(r.rank(), 0, 30_000, r.work(), r.mixed(), r.waiting()))
            .toList();

    assertThat(find(new RankLoads(plain.status(), plain.metric(), plain.windows(), ranks)))
        .map(Straggler::rank)
        .containsExactly(1);
  }

  private static List<Straggler> find(RankLoads loads) {
    return Stragglers.find(
        new WorkWindows(loads), Stragglers.DEFAULT_RATIO, Stragglers.DEFAULT_DURATION);
  }

  private static RankLoads loads(int ranks, int seconds, Work work) {
    return loads(ranks, seconds, work, rank -> 1000L * seconds);
  }

  private static RankLoads loads(int ranks, int seconds, Work work, IntToLongFunction untilMs) {
    List<Interval> windows =
        IntStream.range(0, (seconds + 4) / 5)
            .mapToObj(at -> new Interval(5000L * at, 5000L * (at + 1)))
            .toList();
    return new RankLoads(
        Fragments.merge(List.of()).status(),
        Fragments.TIME,
        windows,
        IntStream.range(0, ranks)
            .mapToObj(rank -> rank(rank, windows.size(), work, untilMs.applyAsLong(rank)))
            .toList());
  }

  private static RankLoads.Rank rank(int rank, int windows, Work work, long untilMs) {
    double[] worked = new double[windows];
    double[] waited = new double[windows];
    for (int second = 0; second < untilMs / 1000; second++) {
      double share = work.of(rank, second);
      worked[second / 5] += share;
      waited[second / 5] += 1 - share;
    }
    return new RankLoads.Rank(rank, 0, untilMs, worked, waited, new double[windows]);
  }
}
