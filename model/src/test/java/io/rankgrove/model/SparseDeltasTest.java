package io.rankgrove.model;

import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.IndependentMerge;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Deltas in which most nodes are mere ancestors take a path of their own through the merge. */
class SparseDeltasTest {
  private static final int NODES = 40;

  @Test
  void anyShareOfAbsentCellsGivesTheSumsOfThePlainMerge() {
    for (int seed = 0; seed < 50; seed++) {
      Random random = new Random(seed);
      List<Fragment> deltas = new ArrayList<>();
      for (int sequence = 0; sequence < 10; sequence++) {
        deltas.add(delta(sequence, random));
      }
      InMemoryJob job = new InMemoryJob("job", Limits.DEFAULT);
      deltas.forEach(job::add);

      IndependentMerge.of(deltas).assertMatches(job.frame());
    }
  }

  /** Few labels, so paths recur within a shape and in a new order. Some statistics are empty. */
  private static Fragment delta(int sequence, Random random) {
    Shape.Builder shape = Shape.builder();
    double[] values = new double[NODES];
    double[] counts = new double[NODES];
    double[] statistics = new double[NODES];
    double presentShare = random.nextDouble();
    for (int node = 0; node < NODES; node++) {
      shape.add(node == 0 ? Shape.ROOT : random.nextInt(node), "f" + random.nextInt(3));
      boolean present = random.nextDouble() < presentShare;
      values[node] = present ? random.nextInt(-5, 100) : Double.NaN;
      counts[node] = present ? random.nextInt(3) : Double.NaN;
      statistics[node] = counts[node] * random.nextInt(1, 100);
    }
    MetricColumn column = MetricColumn.of(Fragments.TIME, values).with(Field.LAPS, counts);
    for (Field field : Field.STATISTICS) {
      column = column.with(field, field == Field.COUNT ? counts : statistics);
    }
    return Fragment.builder("job", "life", sequence).shape(shape.build()).columns(column).build();
  }
}
