package io.rankgrove.model.ranks;

import io.rankgrove.model.Internal;
import java.util.OptionalInt;

/**
 * Work and waiting of whole ranks, in the unit of the report's metric, with threads added up.
 *
 * @param slowRank the rank that works longest; the lowest of equals
 * @param excessNode the node of the report's graph at which the slow rank's work is farthest above
 *     the mean of all ranks; empty if it is nowhere above
 */
public record Balance(
    int slowRank,
    String slowHost,
    double slowWork,
    double slowWaiting,
    double meanWork,
    double meanWaiting,
    OptionalInt excessNode) {
  @Internal
  public Balance {}

  /** The slow rank's work over the mean; NaN unless the mean is positive. */
  public double imbalance() {
    return meanWork > 0 ? slowWork / meanWork : Double.NaN;
  }
}
