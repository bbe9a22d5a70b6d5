package io.rankgrove.client.internal.launch;

import java.util.stream.IntStream;

/**
 * What the environment says of a process's place in its launch.
 *
 * @param rank -1 if it gives none
 * @param rankCount 0 if unknown
 * @param id what a launcher gives to all ranks of this launch and of no other; empty if nothing
 * @param starter the process that started the ranks of this node; empty if unknown
 * @param isStartersOwn whether the starter is itself one of the ranks, and so stands for the launch
 * @param enclosingId of the launch that started this one's launcher on each node, or empty
 * @param slot in place of the rank, where a restart may give this node other ranks; else -1
 */
record LaunchedRank(
    int rank,
    int rankCount,
    String id,
    String starter,
    boolean isStartersOwn,
    String enclosingId,
    int slot) {
  static final LaunchedRank NONE = new LaunchedRank(-1, 0, "", "");

  LaunchedRank(int rank, int rankCount, String id, String starter) {
    this(rank, rankCount, id, starter, false, "", -1);
  }

  /** The first count that has room for the rank, or 0. Others belong to some enclosing launch. */
  static int countWithRoom(int rank, int... counts) {
    return IntStream.of(counts).filter(count -> count > rank).findFirst().orElse(0);
  }
}
