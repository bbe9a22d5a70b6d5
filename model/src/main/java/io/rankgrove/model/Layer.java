package io.rankgrove.model;

/**
 * Numbers of one thread that are replaced together. All deltas share one layer; each cumulative
 * fragment has its own, numbered per job.
 */
@Internal
public record Layer(int rank, int thread, long number) implements Comparable<Layer> {
  public static final long DELTAS = 0;

  /** Written out, as a chain of comparators is several times slower. */
  @Override
  public int compareTo(Layer other) {
    if (rank != other.rank) {
      return Integer.compare(rank, other.rank);
    }
    return thread != other.thread
        ? Integer.compare(thread, other.thread)
        : Long.compare(number, other.number);
  }
}
