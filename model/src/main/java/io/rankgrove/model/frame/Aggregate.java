package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Internal;
import java.util.Arrays;
import java.util.Optional;

/** The built-in reductions. */
public enum Aggregate implements Reduction {
  MEAN,
  MEDIAN,
  MIN,
  MAX,
  SUM;

  /**
   * The aggregate with this name, in any letter case.
   *
   * @throws BadInputException listing the known ones, if there is none
   */
  @Internal
  public static Aggregate named(String name) {
    for (Aggregate aggregate : values()) {
      if (aggregate.name().equalsIgnoreCase(name.strip())) {
        return aggregate;
      }
    }
    throw new BadInputException(
        "no function is named '" + name + "'; choose mean, median, min, max or sum");
  }

  @Override
  public double apply(double[] values) {
    return switch (this) {
      case MEAN -> fold(values, Combine.SUM) / values.length;
      case MEDIAN -> median(values);
      case MIN -> fold(values, Combine.MIN);
      case MAX -> fold(values, Combine.MAX);
      case SUM -> fold(values, Combine.SUM);
    };
  }

  /** The rule that gives a reduction's result two values at a time, if there is one. */
  static Optional<Combine> pairwise(Reduction reduction) {
    return Arrays.stream(Combine.values()).filter(rule -> of(rule) == reduction).findFirst();
  }

  static Aggregate of(Combine rule) {
    return valueOf(rule.name());
  }

  private static double fold(double[] values, Combine rule) {
    double result = Double.NaN;
    for (double value : values) {
      result = rule.apply(result, value);
    }
    return result;
  }

  private static double median(double[] values) {
    Arrays.sort(values);
    return (values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
  }
}
