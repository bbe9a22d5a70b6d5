package io.rankgrove.model.frame;

/** A thread of a rank. Either is {@link #MERGED} where rows do not tell them apart. */
public record Location(int rank, int thread) implements Comparable<Location> {
  public static final int MERGED = -1;

  /** The one location of a frame without ranks and threads. */
  public static final Location EVERYWHERE = new Location(MERGED, MERGED);

  @Override
  public int compareTo(Location other) {
    return rank != other.rank
        ? Integer.compare(rank, other.rank)
        : Integer.compare(thread, other.thread);
  }
}
