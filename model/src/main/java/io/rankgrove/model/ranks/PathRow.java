package io.rankgrove.model.ranks;

import io.rankgrove.model.Internal;

/**
 * One call path of a {@link RankReport}.
 *
 * @param node its id in the report's graph
 * @param pathId the same in every job and in merged trees
 * @param waiting whether it is, or is below, a call that waits for other ranks or threads
 * @param sampled whether its time is an estimate from samples
 * @param background whether it is a path of a sampled job that no main thread ran
 * @param ranks how many ranks ran it
 */
public record PathRow(
    int node,
    long pathId,
    boolean waiting,
    boolean sampled,
    boolean background,
    int ranks,
    Distribution distribution) {
  @Internal
  public PathRow {}
}
