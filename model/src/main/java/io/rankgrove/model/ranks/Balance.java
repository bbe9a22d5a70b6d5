package io.rankgrove.model.ranks;

import io.rankgrove.model.Internal;
import java.util.OptionalInt;

/**
 * Work and waiting of whole ranks, in the unit of the report's metric, with threads added up. A
 * sampled job's are those of the main threads.
 *
 * @param slowRank the rank that works longest; the lowest of equals
 * @param excessNode the node of the report's graph at which the slow rank's work is farthest above
 *     the mean of all ranks, which in a sampled job includes callees; empty if it is nowhere above
 */
public record Balance(
    int slowRank,
    String slowHost,
    double slowWork,
    double slowWaiting,
    double meanWork,
    double meanWaiting,
    OptionalInt excessNode) {
  /** Below this imbalance, calling a rank slow would send people after noise. */
  @Internal public static final double BALANCED_BELOW = 1.02;

  @Internal
  public Balance {}

  /** Whether the slow rank is too near the mean to be called slow. */
  public boolean isBalanced() {
    return Double.isNaN(imbalance()) || imbalance() < BALANCED_BELOW;
  }

  /** The slow rank's work over the mean; NaN unless the mean is positive. */
  public double imbalance() {
    return meanWork > 0 ? slowWork / meanWork : Double.NaN;
  }
}
