package io.rankgrove.model.internal.summary;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.tree.Cells;
import java.util.Arrays;

/**
 * One metric's running statistics over ranks that come in ascending order, for the nodes that have
 * it. Numbers stay in raw units until they are read. Not thread-safe.
 *
 * <p>It sums the distances from a node's first value. That needs no division, and does not lose the
 * deviation of large, nearly equal values.
 */
final class RankMoments implements MomentsColumn {
  /** The arrays below, and a slot's share of {@link NodeSlots}. */
  private static final int BYTES_PER_SLOT = 84;

  private static final double[] NONE = {};

  private final Metric metric;
  private final MemoryAllowance memory;
  private final NodeSlots slots = new NodeSlots();
  private int[] ranks = {};
  private int[] minRanks = {};
  private int[] maxRanks = {};
  private double[] firsts = NONE;
  private double[] distances = NONE;
  private double[] squares = NONE;
  private double[] mins = NONE;
  private double[] maxes = NONE;
  private double[] totals = NONE;

  /** These two stay empty until a rank has them. */
  private double[] denominators = NONE;

  private double[] laps = NONE;

  RankMoments(Metric metric, MemoryAllowance memory) {
    this.metric = metric;
    this.memory = memory;
  }

  @Override
  public int slots() {
    return slots.size();
  }

  @Override
  public int node(int slot) {
    return slots.node(slot);
  }

  @Override
  public boolean has(int slot) {
    return ranks[slot] > 0;
  }

  @Override
  public void read(int slot, Moments into) {
    double scale = metric.scale();
    double meanDistance = distances[slot] / ranks[slot];
    into.ranks = ranks[slot];
    into.total = totals[slot];
    into.denominator = slot < denominators.length ? denominators[slot] : Double.NaN;
    into.laps = slot < laps.length ? laps[slot] : Double.NaN;
    into.mean = (firsts[slot] + meanDistance) / scale;
    into.squares = Math.max(0, squares[slot] - meanDistance * distances[slot]) / scale / scale;
    into.min = mins[slot] / scale;
    into.minRank = minRanks[slot];
    into.max = maxes[slot] / scale;
    into.maxRank = maxRanks[slot];
  }

  void add(int rank, Cells cells) {
    int[] at = slots.slotsOf(cells.nodes());
    ensureCapacity();
    double[] values = cells.values();
    if (metric.ratio()) {
      double[] below = cells.fields().get(Field.DENOMINATOR);
      if (below == null) {
        return;
      }
      values = quotients(values, below);
      denominators = withCapacity(denominators);
      combine(denominators, at, below, values, Combine.SUM);
    }
    boolean dense =
        slots.areInOrder() && metric.combine() == Combine.SUM && widenExtremes(rank, values);
    if (dense) {
      addDense(values, cells.values());
    } else {
      addValues(rank, at, values);
      combine(totals, at, cells.values(), values, metric.combine());
    }
    double[] addedLaps = cells.fields().get(Field.LAPS);
    if (addedLaps != null) {
      laps = withCapacity(laps);
      if (dense) {
        addDenseLaps(addedLaps);
      } else {
        combine(laps, at, addedLaps, values, Combine.SUM);
      }
    }
  }

  /** Gives up at an absent value or an empty slot. What it has done by then may be done again. */
  private boolean widenExtremes(int rank, double[] values) {
    double[] least = mins;
    double[] most = maxes;
    for (int i = 0; i < values.length; i++) {
      double value = values[i];
      if (!(value >= least[i] && value <= most[i])) {
        if (value < least[i]) {
          least[i] = value;
          minRanks[i] = rank;
        } else if (value > most[i]) {
          most[i] = value;
          maxRanks[i] = rank;
        } else {
          return false;
        }
      }
    }
    return true;
  }

  /** Small loops without branches, which the compiler turns into vector instructions. */
  private void addDense(double[] values, double[] raw) {
    for (int i = 0; i < values.length; i++) {
      double distance = values[i] - firsts[i];
      distances[i] += distance;
      squares[i] += distance * distance;
    }
    for (int i = 0; i < raw.length; i++) {
      totals[i] += raw[i];
    }
    for (int i = 0; i < raw.length; i++) {
      ranks[i]++;
    }
  }

  private void addDenseLaps(double[] added) {
    double[] all = laps;
    for (int i = 0; i < added.length; i++) {
      double sum = all[i] + added[i];
      all[i] = Double.isNaN(sum) ? Combine.SUM.apply(all[i], added[i]) : sum;
    }
  }

  private void addValues(int rank, int[] at, double[] values) {
    for (int i = 0; i < at.length; i++) {
      double value = values[i];
      if (Double.isNaN(value)) {
        continue;
      }
      int slot = at[i];
      if (ranks[slot]++ == 0) {
        firsts[slot] = value;
        mins[slot] = value;
        maxes[slot] = value;
        minRanks[slot] = rank;
        maxRanks[slot] = rank;
        continue;
      }
      double distance = value - firsts[slot];
      distances[slot] += distance;
      squares[slot] += distance * distance;
      if (value < mins[slot]) {
        mins[slot] = value;
        minRanks[slot] = rank;
      } else if (value > maxes[slot]) {
        maxes[slot] = value;
        maxRanks[slot] = rank;
      }
    }
  }

  /** Only where the rank has a value. */
  private static void combine(
      double[] into, int[] at, double[] added, double[] values, Combine rule) {
    for (int i = 0; i < at.length; i++) {
      double sum = into[at[i]] + added[i];
      if (!Double.isNaN(values[i])) {
        into[at[i]] =
            rule == Combine.SUM && !Double.isNaN(sum) ? sum : rule.apply(into[at[i]], added[i]);
      }
    }
  }

  private static double[] quotients(double[] values, double[] below) {
    double[] quotients = new double[values.length];
    Arrays.setAll(quotients, i -> below[i] == 0 ? Double.NaN : values[i] / below[i]);
    return quotients;
  }

  private void ensureCapacity() {
    if (slots.size() <= ranks.length) {
      return;
    }
    int capacity = Math.max(slots.size(), ranks.length + ranks.length / 4);
    memory.take((long) (capacity - ranks.length) * BYTES_PER_SLOT);
    ranks = Arrays.copyOf(ranks, capacity);
    minRanks = Arrays.copyOf(minRanks, capacity);
    maxRanks = Arrays.copyOf(maxRanks, capacity);
    firsts = Arrays.copyOf(firsts, capacity);
    distances = Arrays.copyOf(distances, capacity);
    squares = Arrays.copyOf(squares, capacity);
    mins = withCapacity(mins);
    maxes = withCapacity(maxes);
    totals = withCapacity(totals);
  }

  /** New slots are absent. */
  private double[] withCapacity(double[] numbers) {
    if (numbers.length == ranks.length) {
      return numbers;
    }
    double[] grown = Arrays.copyOf(numbers, ranks.length);
    Arrays.fill(grown, numbers.length, grown.length, Double.NaN);
    return grown;
  }
}
