package io.rankgrove.model.ranks;

import io.rankgrove.model.Internal;
import java.util.OptionalInt;

/**
 * Work and waiting of one rank beside those of all, in the unit of the report's metric. For a time
 * they are those of each rank's synchronising thread; any other metric adds the threads up.
 *
 * @param slowRank the first rank to look at if the {@link RankVerdict} is slow. Else it is only the
 *     one with the most work, and the lowest of equals.
 * @param medianWork the lower of the middle two
 * @param excessNode the node of the report's graph at which that rank's work is farthest above the
 *     mean of all ranks, which in a sampled job includes callees; empty if it is nowhere above
 */
public record Balance(
    int slowRank,
    String slowHost,
    double slowWork,
    double slowWaiting,
    double meanWork,
    double meanWaiting,
    double medianWork,
    OptionalInt excessNode) {
  @Internal
  public Balance {}

  /** The slow rank's work over the mean; NaN unless the mean is positive. */
  public double imbalance() {
    return meanWork > 0 ? slowWork / meanWork : Double.NaN;
  }
}
