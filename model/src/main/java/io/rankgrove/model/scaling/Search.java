package io.rankgrove.model.scaling;

/** The search for a model, prepared for some points. */
interface Search {
  /** Takes a value for each of the points. */
  Model best(double[] values);
}
