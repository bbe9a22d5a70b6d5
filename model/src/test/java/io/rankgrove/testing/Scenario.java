package io.rankgrove.testing;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.split.FragmentSplitter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;

/**
 * The fragments of a made-up job, as an unkind network would deliver them. The same seed gives the
 * same fragments. The job declares more ranks than it uses, so it never completes.
 *
 * @param originals whole and in the order they were made
 * @param fragments the same data split, repeated and shuffled. Among them may be half of a newer
 *     cumulative fragment, which must stay invisible.
 */
public record Scenario(List<Fragment> originals, List<Fragment> fragments) {
  private static final int RANK_COUNT = 128;
  private static final int RANK_GROUP = 32;
  private static final List<String> LABELS = List.of("main", "solve", "send", "io", "héllo");
  private static final List<Metric> METRICS =
      List.of(
          Metric.inclusive("time (inc)", "sec"),
          new Metric("memory", "KB", 1000, false, false, Combine.SUM, false),
          new Metric("peak", "MB", 1, false, false, Combine.MAX, false),
          new Metric("least", "", 1, false, true, Combine.MIN, false),
          new Metric("busy (inc)", "%", 0.01, true, false, Combine.SUM, true));

  public static Scenario generate(String job, long seed) {
    Random random = new Random(seed);
    List<Fragment> originals = new ArrayList<>();
    List<Fragment> delivered = new ArrayList<>();
    for (int rank : ranks(random)) {
      int threads = 1 + random.nextInt(3);
      int sources = 1 + random.nextInt(2);
      for (int sender = 0; sender < threads * sources; sender++) {
        Fragment.Builder builder =
            Fragment.builder(job, "life-" + sender / threads, 0)
                .rank(rank)
                .thread(sender % threads)
                .rankCount(RANK_COUNT)
                .host("node" + rank / 4)
                .parameters(Map.of("seed", Long.toString(seed)));
        send(builder, random, originals, delivered);
      }
    }
    for (Fragment fragment : List.copyOf(delivered)) {
      if (random.nextInt(4) == 0) {
        delivered.add(fragment);
      }
    }
    Collections.shuffle(delivered, random);
    return new Scenario(List.copyOf(originals), List.copyOf(delivered));
  }

  /** Two ranks of the first group, and one of each of some others. */
  private static List<Integer> ranks(Random random) {
    List<Integer> ranks = new ArrayList<>(List.of(0, 1 + random.nextInt(RANK_GROUP - 1)));
    for (int group = 1 + random.nextInt(RANK_COUNT / RANK_GROUP - 1); group > 0; group--) {
      ranks.add(group * RANK_GROUP + random.nextInt(RANK_GROUP));
    }
    return ranks;
  }

  private static void send(
      Fragment.Builder sender, Random random, List<Fragment> originals, List<Fragment> delivered) {
    int count = 1 + random.nextInt(5);
    Shape shape = shape(random);
    for (int sequence = 0; sequence < count; sequence++) {
      shape = random.nextBoolean() ? shape : shape(random);
      Fragment whole =
          fill(sender.sequence(sequence).cumulative(random.nextInt(3) == 0), shape, random);
      originals.add(whole);
      delivered.addAll(random.nextBoolean() ? List.of(whole) : split(whole, random));
    }
    if (random.nextInt(4) == 0) {
      delivered.add(fill(sender.sequence(count).cumulative(true).part(1, 2), shape, random));
    }
  }

  private static List<Fragment> split(Fragment whole, Random random) {
    return FragmentSplitter.split(whole, 500 + random.nextInt(2000), 8000 << random.nextInt(3));
  }

  /** Few labels, so that trees overlap and a shape may hold one path twice. */
  private static Shape shape(Random random) {
    Shape.Builder shape = Shape.builder();
    for (int left = 1 + random.nextInt(20); left > 0; left--) {
      shape.add(random.nextInt(shape.size() + 1) - 1, LABELS.get(random.nextInt(LABELS.size())));
    }
    return shape.build();
  }

  private static Fragment fill(Fragment.Builder builder, Shape shape, Random random) {
    List<MetricColumn> columns = new ArrayList<>();
    for (Metric metric : METRICS) {
      if (columns.isEmpty() || random.nextBoolean()) {
        columns.add(column(metric, shape.size(), random));
      }
    }
    return builder.shape(shape).columns(columns).build();
  }

  /** Whole numbers, so that sums are exact in any order. */
  private static MetricColumn column(Metric metric, int size, Random random) {
    double[] values = random.ints(size, -10, 90).mapToDouble(n -> n < 0 ? Double.NaN : n).toArray();
    MetricColumn column = MetricColumn.of(metric, values);
    if (metric.ratio()) {
      column = column.with(Field.DENOMINATOR, map(values, value -> value + 1 + random.nextInt(50)));
    }
    if (!metric.equals(METRICS.get(0)) || random.nextInt(5) == 0) {
      return column;
    }
    double[] counts = map(values, value -> value % 4);
    return column
        .with(Field.LAPS, counts)
        .with(Field.COUNT, counts)
        .with(Field.SUM, map(values, value -> value % 4 * value))
        .with(Field.SUM_OF_SQUARES, map(values, value -> value % 4 * value * value))
        .with(Field.MIN, map(values, value -> value % 4 == 0 ? 0 : value))
        .with(Field.MAX, map(values, value -> value % 4 == 0 ? 0 : value));
  }

  private static double[] map(double[] numbers, DoubleUnaryOperator change) {
    return Arrays.stream(numbers).map(change).toArray();
  }
}
