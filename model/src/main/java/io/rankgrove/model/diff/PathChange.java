package io.rankgrove.model.diff;

import io.rankgrove.model.Internal;

/**
 * How one call path changed.
 *
 * @param id what {@link Diff#path} takes
 * @param sharePercent its part of all the run's values, on the side where that is larger
 */
public record PathChange(int id, Change change, double sharePercent) {
  @Internal
  public PathChange {}
}
