package io.rankgrove.model.internal;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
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
    double[] one = new double[WIDTH];
    one[Moment.RANKS.ordinal()] = 1;
    one[Moment.MIN_RANK.ordinal()] = rank;
    one[Moment.MAX_RANK.ordinal()] = rank;
    for (int i = values.length - 1; i >= 0; i--) {
      double denominator = denominators == null ? Double.NaN : denominators[i];
      double value = metric.inUnit(values[i], denominator);
      if (!Double.isNaN(value)) {
        one[Moment.TOTAL.ordinal()] = values[i];
        one[Moment.DENOMINATOR.ordinal()] = denominator;
        one[Moment.LAPS.ordinal()] = laps == null ? Double.NaN : laps[i];
        one[Moment.MEAN.ordinal()] = value;
        one[Moment.MIN.ordinal()] = value;
        one[Moment.MAX.ordinal()] = value;
        add(cells.nodes()[i], one, 0);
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

  private void add(int node, double[] other, int from) {
    int at = node * WIDTH;
    if (at >= numbers.length) {
      numbers = Arrays.copyOf(numbers, Math.max(node + 1, numbers.length / WIDTH * 3 / 2) * WIDTH);
    }
    double ranks = numbers[at + Moment.RANKS.ordinal()];
    if (ranks == 0) {
      System.arraycopy(other, from, numbers, at, WIDTH);
      return;
    }
    combine(Moment.TOTAL, metric.combine(), at, other, from);
    combine(Moment.DENOMINATOR, Combine.SUM, at, other, from);
    combine(Moment.LAPS, Combine.SUM, at, other, from);
    // Chan's update, which does not lose the deviation of large, nearly equal values.
    double added = other[from + Moment.RANKS.ordinal()];
    double gap = other[from + Moment.MEAN.ordinal()] - numbers[at + Moment.MEAN.ordinal()];
    double share = added / (ranks + added);
    numbers[at + Moment.RANKS.ordinal()] += added;
    numbers[at + Moment.MEAN.ordinal()] += gap * share;
    numbers[at + Moment.SQUARES.ordinal()] +=
        other[from + Moment.SQUARES.ordinal()] + gap * gap * ranks * share;
    keepExtreme(-1, at + Moment.MIN.ordinal(), other, from + Moment.MIN.ordinal());
    keepExtreme(1, at + Moment.MAX.ordinal(), other, from + Moment.MAX.ordinal());
  }

  private void combine(Moment moment, Combine rule, int at, double[] other, int from) {
    int own = at + moment.ordinal();
    numbers[own] = rule.apply(numbers[own], other[from + moment.ordinal()]);
  }

  /** An extreme is followed by its rank. The lowest rank wins a tie, whatever the order. */
  private void keepExtreme(int sign, int at, double[] other, int from) {
    double lead = sign * (other[from] - numbers[at]);
    if (lead > 0 || (lead == 0 && other[from + 1] < numbers[at + 1])) {
      numbers[at] = other[from];
      numbers[at + 1] = other[from + 1];
    }
  }
}
