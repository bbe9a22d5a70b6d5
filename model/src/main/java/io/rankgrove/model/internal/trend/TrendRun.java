package io.rankgrove.model.internal.trend;

import java.util.Map;
import java.util.function.BiConsumer;

/**
 * What is kept of a run once it is read: nothing of its ranks.
 *
 * @param source what the user can call it in another command
 * @param parameters what the user varied on purpose
 * @param keys all that it can be ordered and grouped by, including the parameters
 */
public record TrendRun(
    String source,
    String label,
    Times times,
    Map<String, String> parameters,
    Map<String, String> keys,
    Values values) {
  /** The key for the rank count, unless a run has its own of that name. */
  static final String RANKS = "ranks";

  /**
   * In milliseconds since the epoch, and 0 where unknown.
   *
   * @param startedMs by the run's own word
   * @param arrivedMs of a job that does not say when it started
   */
  record Times(long startedMs, long arrivedMs, long modifiedMs) {}

  /**
   * The paths that it has.
   *
   * @param total NaN if the metric does not add up
   */
  record Values(int[] paths, double[] numbers, double total) {
    /** Leaves out the paths whose value is zero. */
    void forEach(BiConsumer<Integer, Double> action) {
      for (int at = 0; at < paths.length; at++) {
        if (numbers[at] != 0) {
          action.accept(paths[at], numbers[at]);
        }
      }
    }
  }

  /** Empty if it has none. */
  public String value(String key) {
    return keys.getOrDefault(key, "");
  }

  TrendRun withKeys(Map<String, String> changed) {
    return new TrendRun(source, label, times, parameters, changed, values);
  }
}
