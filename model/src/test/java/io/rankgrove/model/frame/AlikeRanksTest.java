package io.rankgrove.model.frame;

import static io.rankgrove.model.frame.Frames.TIME;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Work is shared between neighbouring ranks with the same nodes, which must never show. */
class AlikeRanksTest {
  private static final int NODES = 150;
  private static final int RANKS = 10;

  @Property(tries = 40, seed = "7")
  void aFilterTreatsEachRankAsIfItWereAlone(@ForAll long seed) {
    Random random = new Random(seed);
    GraphFrame frame = twoKindsOfRank(random);
    int firstStrict = random.nextInt(RANKS);
    Predicate<Row> kept = row -> row.nodeId() % (row.location().rank() < firstStrict ? 5 : 2) == 0;
    Map<Object, Double> expected = new HashMap<>();
    for (int rank = 0; rank < RANKS; rank++) {
      int only = rank;
      GraphFrame alone = frame.filter(row -> row.location().rank() == only && kept.test(row));
      expected.putAll(sums(alone, "time (inc)", AlikeRanksTest::cell));
    }

    assertThat(sums(frame.filter(kept), "time (inc)", AlikeRanksTest::cell)).isEqualTo(expected);
  }

  @Property(tries = 40, seed = "8")
  void aDifferenceHasEachRowOfEitherSide(@ForAll long seed) {
    Random random = new Random(seed);
    GraphFrame left = twoKindsOfRank(random);
    GraphFrame right = twoKindsOfRank(random);
    Map<Object, Double> expected = sums(left, "time", AlikeRanksTest::cell);
    sums(right, "time", AlikeRanksTest::cell)
        .forEach((cell, time) -> expected.merge(cell, -time, Double::sum));

    GraphFrame difference = left.subtract(right);

    assertThat(sums(difference, "time", AlikeRanksTest::cell)).isEqualTo(expected);
    assertThat(difference.rows().size()).isEqualTo(expected.size());
  }

  @Property(tries = 40, seed = "9")
  void aSumOverRanksHasEachRowOnce(@ForAll long seed) {
    GraphFrame frame = twoKindsOfRank(new Random(seed));
    assertThat(sums(frame.reduce(Aggregate.SUM), "time", Row::name))
        .isEqualTo(sums(frame, "time", Row::name));
  }

  /** The root is on every rank, and each other node on those of one kind, of both or of neither. */
  private static GraphFrame twoKindsOfRank(Random random) {
    FrameBuilder builder = new FrameBuilder().metric(TIME);
    int[] kinds = random.ints(RANKS, 1, 3).toArray();
    for (int node = 0; node < NODES; node++) {
      builder.add(node == 0 ? Graph.NO_PARENT : (node - 1) / 3, "f" + node);
      int runBy = node == 0 ? 3 : random.nextInt(4);
      for (int rank = 0; rank < RANKS; rank++) {
        if ((runBy & kinds[rank]) != 0) {
          builder.row(node, new Location(rank, 0)).set("time", 1 + random.nextInt(1_000));
        }
      }
    }
    return builder.build();
  }

  private static Object cell(Row row) {
    return List.of(row.name(), row.location());
  }

  private static Map<Object, Double> sums(
      GraphFrame frame, String column, Function<Row, Object> key) {
    Map<Object, Double> sums = new HashMap<>();
    frame.forEachRow(row -> sums.merge(key.apply(row), row.value(column), Double::sum));
    return sums;
  }
}
