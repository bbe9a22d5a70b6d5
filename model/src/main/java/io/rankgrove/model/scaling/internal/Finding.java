package io.rankgrove.model.scaling.internal;

import io.rankgrove.model.scaling.Model;
import java.util.Set;

/**
 * A series with its model.
 *
 * @param predicted the model's value at the {@link Findings#target}
 * @param predictedSharePercent of the sum of all paths' predictions; NaN unless they add up
 */
public record Finding(
    Series series,
    Model model,
    Growth growth,
    double predicted,
    double predictedSharePercent,
    Set<Caveat> caveats) {

  /** A reason not to trust a model. */
  public enum Caveat {
    /** It misses the points by much, or explains little of their differences. */
    POOR_FIT,
    /** A parameter that varies has fewer than five values. */
    FEW_POINTS,
    /** Some point does not have the path. */
    MISSING_POINTS,
    /** It predicts less than zero, although no value is. */
    BELOW_ZERO
  }
}
