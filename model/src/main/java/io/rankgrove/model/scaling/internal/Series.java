package io.rankgrove.model.scaling.internal;

import io.rankgrove.model.scaling.Point;
import java.util.List;

/**
 * One call path and metric over the points that have it.
 *
 * @param path an id in {@link Experiment#paths}
 * @param measurements ascending by point; never none
 */
public record Series(int path, Subject metric, List<Measurement> measurements) {
  /**
   * What is measured.
   *
   * @param addsUp whether the values of all paths together make the total
   */
  public record Subject(String name, String unit, boolean addsUp) {}

  public List<Point> points() {
    return measurements.stream().map(Measurement::point).toList();
  }
}
