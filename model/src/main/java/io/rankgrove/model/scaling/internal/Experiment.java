package io.rankgrove.model.scaling.internal;

import io.rankgrove.model.Message;
import io.rankgrove.model.internal.tree.NamePaths;
import io.rankgrove.model.scaling.Point;
import java.util.List;
import java.util.Set;

/**
 * Measurements of call paths at several points.
 *
 * @param points ascending
 * @param runs those that were measured, ascending by point; none for Extra-P's files
 * @param series by metric, with the default or first chosen one first, and then as they were found
 * @param otherMetrics those that there are besides the default one, if it alone was measured
 */
public record Experiment(
    List<String> parameters,
    List<Point> points,
    List<RunAtPoint> runs,
    NamePaths paths,
    List<Series> series,
    List<String> otherMetrics,
    List<Message> warnings) {

  /** A run's name with its values of the parameters. */
  public record RunAtPoint(String name, Point point) {}

  /** The names from a root down. */
  public List<String> path(Series of) {
    return paths.path(of.path());
  }

  public List<Point> missingPoints(Series of) {
    Set<Point> measured = Set.copyOf(of.points());
    return points.stream().filter(point -> !measured.contains(point)).toList();
  }

  /** The values that a parameter takes, ascending. */
  public List<Double> valuesOf(int parameter) {
    return points.stream().map(point -> point.get(parameter)).distinct().sorted().toList();
  }

  /** Such as {@code p=8 n=2.5}. */
  public String describe(Point point) {
    return NumberTexts.describe(parameters, point);
  }
}
