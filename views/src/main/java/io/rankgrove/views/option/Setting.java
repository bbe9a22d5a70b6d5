package io.rankgrove.views.option;

import java.util.List;

/**
 * An option of a command that is also a query parameter of its route.
 *
 * @param valueLabel empty for a flag
 * @param choices words that the value may be, where the label does not spell them out
 */
public record Setting(String word, String valueLabel, String description, List<String> choices) {
  public static final Setting FORMAT =
      new Setting(
          "format", "table|json|csv", "The default is table in a command and json over HTTP.");
  public static final Setting METRIC =
      new Setting(
          "metric", "COLUMN", "A metric or its laps (default: the default metric, exclusive).");
  public static final Setting TOP =
      new Setting("top", "N", "Only the first N paths (default: all, but 20 in a table).");

  public Setting(String word, String valueLabel, String description) {
    this(word, valueLabel, description, List.of());
  }

  public static Setting scaling(String byDefault) {
    return new Setting(
        "scaling",
        "weak|weak-threaded|strong",
        "Count every thread with zeros included, the threads that ran the path, or their sum"
            + " (default: "
            + byDefault
            + ").");
  }
}
