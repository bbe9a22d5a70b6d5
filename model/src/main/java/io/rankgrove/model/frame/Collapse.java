package io.rankgrove.model.frame;

import io.rankgrove.model.Internal;

/** Which locations timemory's merge folds together. */
public enum Collapse {
  NONE,
  THREADS,
  RANKS,
  ALL;

  /** Where a location's values go. A thread-scoped metric keeps its threads apart. */
  @Internal
  public Location apply(Location location, boolean threadScoped) {
    boolean ranks = this == RANKS || this == ALL;
    boolean threads = (this == THREADS || this == ALL) && !threadScoped;
    return new Location(
        ranks ? Location.MERGED : location.rank(), threads ? Location.MERGED : location.thread());
  }

  /** The collapse that equals this one followed by another. */
  @Internal
  public Collapse then(Collapse next) {
    if (this == NONE || this == next) {
      return next;
    }
    return next == NONE ? this : ALL;
  }
}
