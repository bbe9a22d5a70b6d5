package io.rankgrove.model;

import java.util.Comparator;

/**
 * Numbers of one thread that are replaced together. All deltas share one layer; each cumulative
 * fragment has its own, numbered per job.
 */
@Internal
public record Layer(int rank, int thread, long number) implements Comparable<Layer> {
  public static final long DELTAS = 0;

  private static final Comparator<Layer> ORDER =
      Comparator.comparingInt(Layer::rank)
          .thenComparingInt(Layer::thread)
          .thenComparingLong(Layer::number);

  @Override
  public int compareTo(Layer other) {
    return ORDER.compare(this, other);
  }
}
