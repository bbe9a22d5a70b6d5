package io.rankgrove.model.internal.trend;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Runs that are judged as one series.
 *
 * @param values of the keys that the runs are split by
 * @param runs in order
 */
public record RunGroup(Map<String, String> values, List<TrendRun> runs) {
  /** Such as {@code compiler=gcc}; empty if the runs are not split. */
  public String name() {
    return values.entrySet().stream()
        .map(entry -> entry.getKey() + "=" + entry.getValue())
        .collect(Collectors.joining(" "));
  }
}
