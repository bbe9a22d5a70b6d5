package io.rankgrove.model;

import java.util.Comparator;
import java.util.Locale;

/**
 * What a column measures.
 *
 * @param name also the column's name in frames; {@code X} pairs with {@code X (inc)}, and an
 *     inclusive {@code X} with {@code X (exc)}
 * @param scale raw values per unit: values in nanoseconds with the unit "sec" have the scale 1e9
 * @param threadScoped whether threads stay apart when a frame is collapsed
 * @param ratio whether it is shown as its summed values over its summed denominators
 */
public record Metric(
    String name,
    String unit,
    double scale,
    boolean inclusive,
    boolean threadScoped,
    Combine combine,
    boolean ratio) {

  private static final String INCLUSIVE_SUFFIX = " (inc)";
  private static final String EXCLUSIVE_SUFFIX = " (exc)";

  /** An order over every component, for results that must not depend on the order of arrival. */
  @Internal
  public static final Comparator<Metric> ORDER =
      Comparator.comparing(Metric::name).thenComparing(Metric::describe);

  public Metric {
    if (name.isBlank()) {
      throw RejectReason.BAD_COLUMN.because("a metric needs a name");
    }
    if (!(scale > 0) || Double.isInfinite(scale)) {
      throw RejectReason.BAD_COLUMN.because(
          "metric '%s' has the scale %s; it must be positive and finite", name, scale);
    }
    if (ratio && combine != Combine.SUM) {
      throw RejectReason.BAD_COLUMN.because("metric '%s' is a ratio, so it must be summed", name);
    }
  }

  /** A summed metric whose value at a node includes the node's descendants. */
  public static Metric inclusive(String name, String unit) {
    return new Metric(name, unit, 1, true, false, Combine.SUM, false);
  }

  /** A summed metric whose value at a node leaves the node's descendants out. */
  public static Metric exclusive(String name, String unit) {
    return new Metric(name, unit, 1, false, false, Combine.SUM, false);
  }

  /** The name of the other of inclusive and exclusive, by Hatchet's rule. */
  @Internal
  public static String partnerName(String name, boolean inclusive) {
    String own = inclusive ? INCLUSIVE_SUFFIX : EXCLUSIVE_SUFFIX;
    if (name.endsWith(own) && !baseName(name).isBlank()) {
      return baseName(name);
    }
    return name + (inclusive ? EXCLUSIVE_SUFFIX : INCLUSIVE_SUFFIX);
  }

  /** A name without its {@code (inc)} or {@code (exc)}. */
  @Internal
  public static String baseName(String name) {
    boolean suffixed = name.endsWith(INCLUSIVE_SUFFIX) || name.endsWith(EXCLUSIVE_SUFFIX);
    return suffixed ? name.substring(0, name.length() - INCLUSIVE_SUFFIX.length()) : name;
  }

  /** The exclusive metric that goes with this inclusive one, or the reverse. */
  public Metric partner() {
    return new Metric(
        partnerName(name, inclusive), unit, scale, !inclusive, threadScoped, combine, ratio);
  }

  /** A raw value in this metric's unit. The denominator counts only for a ratio. */
  @Internal
  public double inUnit(double value, double denominator) {
    if (!ratio) {
      return value / scale;
    }
    return denominator == 0 ? Double.NaN : value / denominator / scale;
  }

  /** Everything but the name, in words. */
  @Internal
  public String describe() {
    return (unit.isEmpty() ? "no unit" : unit)
        + (scale == 1 ? "" : ", scale " + scale)
        + (inclusive ? ", inclusive" : ", exclusive")
        + (threadScoped ? ", thread-scoped" : "")
        + (ratio ? ", ratio" : ", " + combine.name().toLowerCase(Locale.ROOT));
  }
}
