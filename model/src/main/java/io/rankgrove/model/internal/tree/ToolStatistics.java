package io.rankgrove.model.internal.tree;

import io.rankgrove.model.Combine;
import io.rankgrove.model.JobStatus;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/**
 * The columns of a run that its profiler computed from other values, as its metadata lists them.
 * Minima, means, maxima and rates do not add up, so nothing is derived from them or for them.
 *
 * <pre>
 * statistic.Max time/rank = max:time     a part of the summary over ranks that is named "time"
 * statistic.Iter/s        = other        no part of one
 * reduced_ranks           = 64           how many ranks the run's one tree stands for
 * </pre>
 */
public final class ToolStatistics {
  public static final String REDUCED_RANKS = "reduced_ranks";

  private static final String PREFIX = "statistic.";

  private final Map<String, String> metadata;

  /** What a column is to the values that it was computed from. */
  public enum Role {
    MIN,
    MEAN,
    MAX,
    SUM,
    VARIANCE,
    OTHER
  }

  public ToolStatistics(Map<String, String> metadata) {
    this.metadata = metadata;
  }

  /** The metadata for a column of a summary over ranks. */
  public static Map.Entry<String, String> entry(String column, Role role, String summary) {
    return Map.entry(PREFIX + column, value(role, summary));
  }

  /** The metadata for any other column that does not add up. */
  public static Map.Entry<String, String> entry(String column) {
    return Map.entry(PREFIX + column, word(Role.OTHER));
  }

  /** The statistics of a job that still has no more than the one tree. */
  public static ToolStatistics ofRanks(JobStatus status) {
    return new ToolStatistics(status.rankCount() == 1 ? status.metadata() : Map.of());
  }

  /** How many ranks the profiler reduced to one tree; 0 if it did not, or does not say. */
  public int reducedRanks() {
    String count = metadata.getOrDefault(REDUCED_RANKS, "");
    return count.matches("\\d{1,9}") ? Integer.parseInt(count) : 0;
  }

  /** Whether a column may be added along a call path, as far as the metadata tells. */
  public boolean addsUp(String column) {
    String listed = metadata.get(PREFIX + column);
    return listed == null || listed.startsWith(value(Role.SUM, ""));
  }

  /** How the rows of a column merge, for a table that does not say. */
  public Combine combineOf(String column) {
    String listed = metadata.getOrDefault(PREFIX + column, "");
    if (listed.startsWith(value(Role.MIN, ""))) {
      return Combine.MIN;
    }
    return listed.startsWith(value(Role.MAX, "")) ? Combine.MAX : Combine.SUM;
  }

  /**
   * The columns of the summary over ranks that this one is part of; empty if it is part of none.
   */
  public Map<Role, String> summaryOf(String column) {
    String listed = metadata.getOrDefault(PREFIX + column, "");
    Map<Role, String> columns = new EnumMap<>(Role.class);
    if (listed.contains(":")) {
      String summary = listed.substring(listed.indexOf(':') + 1);
      for (Role role : Role.values()) {
        String wanted = value(role, summary);
        metadata.entrySet().stream()
            .filter(entry -> entry.getKey().startsWith(PREFIX) && entry.getValue().equals(wanted))
            .map(entry -> entry.getKey().substring(PREFIX.length()))
            .min(Comparator.naturalOrder())
            .ifPresent(name -> columns.put(role, name));
      }
    }
    return columns;
  }

  private static String value(Role role, String summary) {
    return word(role) + ":" + summary;
  }

  private static String word(Role role) {
    return role.name().toLowerCase(Locale.ROOT);
  }
}
