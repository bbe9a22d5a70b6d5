package io.rankgrove.model.internal.trend;

import io.rankgrove.model.Shape;
import java.util.Arrays;

/**
 * One path's value in each run of a group.
 *
 * @param path {@link Shape#ROOT} for the total
 * @param withCallees whether the values of all that it calls are added to its own
 * @param caller the position of the nearest series that includes this one, which is an earlier one;
 *     -1 if there is none
 * @param values 0 where a run lacks the path
 * @param share its mean part of a run, from 0 to 1
 */
public record PathSeries(int path, boolean withCallees, int caller, double[] values, double share) {
  public boolean isTotal() {
    return path == Shape.ROOT;
  }

  double mean() {
    return Arrays.stream(values).average().orElse(0);
  }
}
