package io.rankgrove.readers.internal.timemory;

import java.util.List;

/**
 * What the tags of one rank's regions mean. A lone tag can be the rank or the thread.
 *
 * @param nameRanks whether the file surely keeps ranks apart, and does not collapse or group them
 */
record Tags(boolean loneTagIsRank, boolean nameRanks, boolean nameThreads) {
  static Tags of(int rank, List<TimemoryRecord> regions) {
    boolean lone = false;
    boolean paired = false;
    boolean allTheRank = true;
    for (TimemoryRecord region : regions) {
      if (!region.inTree && region.tags.length > 0) {
        lone |= region.tags.length == 1;
        paired |= region.tags.length > 1;
        allTheRank &= region.tags[0] == rank || region.tags[0] == Prefix.RANGE;
      }
    }
    // On rank 0, tags that are all 0 may as well be those of a main thread without workers.
    boolean nameRanks = paired || (lone && allTheRank && rank > 0);
    return new Tags(allTheRank, nameRanks, paired || (lone && !allTheRank));
  }

  /** A tree node that several threads ran goes to the lowest of them. */
  int thread(TimemoryRecord region) {
    int[] tags = region.tags;
    if (tags.length == 0 || (!region.inTree && tags.length == 1 && loneTagIsRank)) {
      return 0;
    }
    return Math.max(0, region.inTree ? tags[0] : tags[tags.length - 1]);
  }
}
