package io.rankgrove.model.scaling;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the model that fits values best. Most of the work depends on the points alone and is kept,
 * so use one modeler for all call paths. Not thread-safe.
 */
public final class Modeler {
  private static final int SEARCHES_KEPT = 64;

  private final boolean negativeExponents;
  private final Map<List<Point>, Search> searches = new HashMap<>();

  /** A modeler with Extra-P's default terms, none of which falls towards a constant. */
  public Modeler() {
    this(false);
  }

  private Modeler(boolean negativeExponents) {
    this.negativeExponents = negativeExponents;
  }

  /** A modeler that also tries terms such as {@code 1/p}, as strong scaling needs. */
  public static Modeler withNegativeExponents() {
    return new Modeler(true);
  }

  /**
   * Fits a finite value at each point. A parameter needs three values, with the others held, to
   * enter the model, and five for a model that can be trusted.
   *
   * @param points distinct, finite and all with the same parameters
   */
  public Model fit(List<Point> points, double[] values) {
    if (points.isEmpty() || points.size() != values.length) {
      throw new IllegalArgumentException(
          "a model needs a value at each point, but got %d points and %d values"
              .formatted(points.size(), values.length));
    }
    Search search = searches.get(points);
    if (search == null) {
      if (searches.size() == SEARCHES_KEPT) {
        searches.clear();
      }
      List<Point> kept = List.copyOf(points);
      search = prepare(kept);
      searches.put(kept, search);
    }
    return search.best(values);
  }

  private Search prepare(List<Point> points) {
    if (points.get(0).values().size() > 1) {
      return new MultiParameterSearch(points, negativeExponents);
    }
    double[] xs = points.stream().mapToDouble(point -> point.get(0)).toArray();
    return new SingleParameterSearch(0, xs, negativeExponents);
  }
}
