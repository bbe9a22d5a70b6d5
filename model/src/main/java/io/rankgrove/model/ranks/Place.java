package io.rankgrove.model.ranks;

import io.rankgrove.model.Internal;
import io.rankgrove.model.frame.Location;

/**
 * What one value of a call path belongs to: a rank, a run of ranks, or one thread of a rank.
 *
 * @param thread {@link Location#MERGED} where threads are added up
 */
public record Place(int rank, int lastRank, int thread) implements Comparable<Place> {
  @Internal
  public Place {}

  /** Where a profiler wrote an extreme over ranks, and not which rank had it. */
  public static final Place UNKNOWN = new Place(-1, -1, Location.MERGED);

  @Override
  public int compareTo(Place other) {
    return rank != other.rank
        ? Integer.compare(rank, other.rank)
        : Integer.compare(thread, other.thread);
  }

  /** Such as {@code 3}, {@code 0-3}, or {@code 3.1} for thread 1 of rank 3. */
  @Internal
  public String describe() {
    return rank
        + (lastRank == rank ? "" : "-" + lastRank)
        + (thread == Location.MERGED ? "" : "." + thread);
  }
}
