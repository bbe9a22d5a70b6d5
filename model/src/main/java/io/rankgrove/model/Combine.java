package io.rankgrove.model;

/** How two values of one metric become one. NaN means absent and changes nothing. */
public enum Combine {
  SUM,
  MIN,
  MAX;

  @Internal
  public double apply(double a, double b) {
    if (Double.isNaN(a)) {
      return b;
    }
    if (Double.isNaN(b)) {
      return a;
    }
    return switch (this) {
      case SUM -> a + b;
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
    };
  }
}
