package io.rankgrove.model.ranks;

import io.rankgrove.model.Internal;

/** What the rows of a {@link RankReport} can be sorted by, besides a percentile. */
public enum Statistic {
  SAVING,
  IMBALANCE,
  RANKS,
  MEAN,
  MIN,
  MAX,
  STDDEV,
  MEDIAN,
  SUM,
  OUTLIERS;

  @Internal
  public double of(PathRow row) {
    Distribution values = row.distribution();
    return switch (this) {
      case SAVING -> values.saving();
      case IMBALANCE -> values.imbalance();
      case RANKS -> row.ranks();
      case MEAN -> values.mean();
      case MIN -> values.min();
      case MAX -> values.max();
      case STDDEV -> values.stddev();
      case MEDIAN -> values.median();
      case SUM -> values.sum();
      case OUTLIERS -> values.outlierCount();
    };
  }
}
