package io.rankgrove.model.internal.summary;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.tree.Cells;
import java.util.Arrays;

/**
 * One metric's running statistics across ranks, by node id. Those of disjoint ranks can be added,
 * so no rank's values need be kept. Not thread-safe.
 */
public final class RankMoments {
  /** What is kept per node. The first three are in raw units, the rest in the metric's unit. */
  public enum Moment {
    TOTAL,
    DENOMINATOR,
    LAPS,
    RANKS,
    MEAN,
    /** The sum of squared distances from the mean. */
    SQUARES,
    MIN,
    MIN_RANK,
    MAX,
    MAX_RANK
  }

  /** How many numbers a node has, one per {@link Moment} in their order. */
  public static final int WIDTH = Moment.values().length;

  private static final int TOTAL = Moment.TOTAL.ordinal();
  private static final int DENOMINATOR = Moment.DENOMINATOR.ordinal();
  private static final int LAPS = Moment.LAPS.ordinal();
  private static final int RANKS = Moment.RANKS.ordinal();
  private static final int MEAN = Moment.MEAN.ordinal();
  private static final int SQUARES = Moment.SQUARES.ordinal();
  private static final int MIN = Moment.MIN.ordinal();
  private static final int MAX = Moment.MAX.ordinal();

  private final Metric metric;
  private double[] numbers;

  /** Takes ownership of what {@link #numbers} gave, or of an empty array. */
  public RankMoments(Metric metric, double[] numbers) {
    this.metric = metric;
    this.numbers = numbers;
  }

  public double[] numbers() {
    return numbers;
  }

  /** Whether any rank has a value at the node. */
  public boolean has(int node) {
    return node < numbers.length / WIDTH && get(node, Moment.RANKS) > 0;
  }

  public double get(int node, Moment moment) {
    return numbers[node * WIDTH + moment.ordinal()];
  }

  /** The ranks' values merged by the metric's rule, in its unit. */
  public double total(int node) {
    return metric.inUnit(get(node, Moment.TOTAL), get(node, Moment.DENOMINATOR));
  }

  /** The population standard deviation across ranks. */
  public double deviation(int node) {
    return Math.sqrt(get(node, Moment.SQUARES) / get(node, Moment.RANKS));
  }

  void add(int rank, Cells cells) {
    double[] values = cells.values();
    double[] denominators = cells.fields().get(Field.DENOMINATOR);
    double[] laps = cells.fields().get(Field.LAPS);
    int[] nodes = cells.nodes();
    if (nodes.length > 0) {
      ensureCapacity(nodes[nodes.length - 1]);
    }
    double[] all = numbers;
    boolean adds = metric.combine() == Combine.SUM;
    // What add(node, other, from) does, for one rank. It runs for every cell of a changed job.
    for (int i = 0; i < values.length; i++) {
      double denominator = denominators == null ? Double.NaN : denominators[i];
      double value = metric.inUnit(values[i], denominator);
      if (Double.isNaN(value)) {
        continue;
      }
      int at = nodes[i] * WIDTH;
      double ranks = all[at + RANKS];
      if (ranks == 0) {
        Arrays.fill(all, at + TOTAL, at + RANKS, Double.NaN);
        all[at + MIN] = Double.POSITIVE_INFINITY;
        all[at + MAX] = Double.NEGATIVE_INFINITY;
      }
      all[at + TOTAL] =
          adds
              ? sum(all[at + TOTAL], values[i])
              : metric.combine().apply(all[at + TOTAL], values[i]);
      if (denominators != null) {
        all[at + DENOMINATOR] = sum(all[at + DENOMINATOR], denominator);
      }
      if (laps != null) {
        all[at + LAPS] = sum(all[at + LAPS], laps[i]);
      }
      double gap = value - all[at + MEAN];
      double step = gap / (ranks + 1);
      all[at + RANKS] = ranks + 1;
      all[at + MEAN] += step;
      all[at + SQUARES] += gap * step * ranks;
      if (value <= all[at + MIN]) {
        keepExtreme(at + MIN, value, rank);
      }
      if (value >= all[at + MAX]) {
        keepExtreme(at + MAX, value, rank);
      }
    }
  }

  /** Adds the statistics of other ranks, whose node {@code n} is {@code ids[n]} here. */
  void add(RankMoments other, int[] ids) {
    for (int node = ids.length - 1; node >= 0; node--) {
      if (other.has(node)) {
        add(ids[node], other.numbers, node * WIDTH);
      }
    }
  }

  /** With a single test for absence. */
  private static double sum(double a, double b) {
    double sum = a + b;
    return Double.isNaN(sum) ? Combine.SUM.apply(a, b) : sum;
  }

  private void ensureCapacity(int node) {
    if (node * WIDTH >= numbers.length) {
      numbers = Arrays.copyOf(numbers, Math.max(node + 1, numbers.length / WIDTH * 3 / 2) * WIDTH);
    }
  }

  private void add(int node, double[] other, int from) {
    ensureCapacity(node);
    int at = node * WIDTH;
    double ranks = numbers[at + RANKS];
    if (ranks == 0) {
      System.arraycopy(other, from, numbers, at, WIDTH);
      return;
    }
    combine(TOTAL, metric.combine(), at, other, from);
    combine(DENOMINATOR, Combine.SUM, at, other, from);
    combine(LAPS, Combine.SUM, at, other, from);

    // Chan's update, which does not lose the deviation of large, nearly equal values.
    double added = other[from + RANKS];
    double gap = other[from + MEAN] - numbers[at + MEAN];
    double share = added / (ranks + added);
    numbers[at + RANKS] += added;
    numbers[at + MEAN] += gap * share;
    numbers[at + SQUARES] += other[from + SQUARES] + gap * gap * ranks * share;

    if (other[from + MIN] <= numbers[at + MIN]) {
      keepExtreme(at + MIN, other[from + MIN], other[from + MIN + 1]);
    }
    if (other[from + MAX] >= numbers[at + MAX]) {
      keepExtreme(at + MAX, other[from + MAX], other[from + MAX + 1]);
    }
  }

  private void combine(int moment, Combine rule, int at, double[] other, int from) {
    numbers[at + moment] = rule.apply(numbers[at + moment], other[from + moment]);
  }

  /** An extreme is followed by its rank. The lowest rank wins a tie, whatever the order. */
  private void keepExtreme(int at, double value, double rank) {
    if (value != numbers[at] || rank < numbers[at + 1]) {
      numbers[at] = value;
      numbers[at + 1] = rank;
    }
  }
}
