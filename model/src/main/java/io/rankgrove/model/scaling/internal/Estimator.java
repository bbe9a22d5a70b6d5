package io.rankgrove.model.scaling.internal;

/** Which number of a {@link Measurement} is modelled. */
public enum Estimator {
  MEAN,
  MEDIAN,
  MIN,
  MAX;

  public double of(Measurement measurement) {
    return switch (this) {
      case MEAN -> measurement.mean();
      case MEDIAN -> measurement.median();
      case MIN -> measurement.min();
      case MAX -> measurement.max();
    };
  }
}
