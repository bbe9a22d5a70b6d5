package io.rankgrove.model.ranks;

import io.rankgrove.model.Internal;

/**
 * One call path of a {@link RankReport}.
 *
 * @param node its id in the report's graph
 * @param pathId the same in every job and in merged trees
 * @param waiting whether it is, or is below, a call that waits for other ranks or threads
 * @param ranks how many ranks ran it
 */
public record PathRow(
    int node, long pathId, boolean waiting, int ranks, Distribution distribution) {
  @Internal
  public PathRow {}
}
