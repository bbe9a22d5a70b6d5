package io.rankgrove.model.frame;

/** Makes one number of several. {@link Aggregate} has the usual ones. */
@FunctionalInterface
public interface Reduction {
  /**
   * Reduces the values, and may reorder them.
   *
   * @param values at least one, none of them NaN
   */
  double apply(double[] values);
}
