package io.rankgrove.model;

import java.util.List;

/** One of the numbers that a metric can have at a node. */
public enum Field {
  /** The measurement in raw units; for a ratio, its numerator. */
  VALUE,
  /** The second part of a ratio. */
  DENOMINATOR,
  /** Completed calls. */
  LAPS,
  /** The calls that the four statistics after it cover. Those are in the metric's unit. */
  COUNT,
  SUM,
  SUM_OF_SQUARES,
  MIN,
  MAX;

  /** Every field, in the order of their ordinals. */
  @Internal public static final List<Field> ALL = List.of(values());

  /** The per-call statistics, which a column has all or none of. */
  @Internal
  public static final List<Field> STATISTICS = List.of(COUNT, SUM, SUM_OF_SQUARES, MIN, MAX);

  /** How this field combines in a metric whose values combine by {@code ofValues}. */
  @Internal
  public Combine combine(Combine ofValues) {
    return switch (this) {
      case VALUE -> ofValues;
      case MIN -> Combine.MIN;
      case MAX -> Combine.MAX;
      default -> Combine.SUM;
    };
  }
}
