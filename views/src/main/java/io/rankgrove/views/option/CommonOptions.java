package io.rankgrove.views.option;

import io.rankgrove.model.diff.OverRanks;
import io.rankgrove.model.ranks.Scaling;

/** Options that several views have. */
public final class CommonOptions {
  /** The name of every view's option for its output format. */
  public static final String FORMAT = "format";

  /** The name of the option whose value {@code auto} only a caller with a terminal can decide. */
  public static final String COLOR = "color";

  public static final Option<String> METRIC =
      Option.text(
          "metric", "COLUMN", "A metric or its laps (default: the default metric, exclusive).");
  public static final Option<OverRanks> REDUCE =
      Option.choice(
          "reduce",
          OverRanks.values(),
          "How a run's ranks become one number (default: mean). Take sum where different rank counts share the same work.");
  public static final Option<Integer> TOP =
      Option.count("top", "Only the first N paths (default: all, but 20 in a table).");

  private enum When {
    AUTO,
    ALWAYS,
    NEVER
  }

  private CommonOptions() {}

  public static Option<Boolean> color(String description) {
    return Option.of(
        COLOR,
        "auto|always|never",
        description,
        value -> value.choice(When.values()) == When.ALWAYS);
  }

  public static Option<Scaling> scaling(String byDefault) {
    return Option.choice(
        "scaling",
        Scaling.values(),
        "Count every thread with zeros included, the threads that ran the path, or their sum (default: "
            + byDefault
            + ").");
  }
}
