package io.rankgrove.model.internal.files;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * Says that a file holds the state of a process at one moment, so that of the files of a series
 * only the latest counts.
 *
 * @param series the kind of snapshot and its ranks; empty for a file that is none
 * @param order grows from one snapshot of a series to the next
 * @param partial whether this holds only for the metrics that were sent as {@link #gaugesOf} the
 *     file's source, while the others add
 */
public record SnapshotMark(String series, long order, boolean partial) {
  public static final SnapshotMark NONE = new SnapshotMark("", 0, false);

  public static String gaugesOf(String source) {
    return source + ":gauges";
  }

  /** The sources that count among those of some files: all but the earlier snapshots. */
  public static Set<String> withoutEarlier(Map<String, SnapshotMark> files) {
    Comparator<Map.Entry<String, SnapshotMark>> earliestFirst =
        Comparator.comparingLong((Map.Entry<String, SnapshotMark> file) -> file.getValue().order)
            .thenComparing(Map.Entry::getKey);
    Set<String> sources = new HashSet<>();
    Map<String, Map.Entry<String, SnapshotMark>> latest = new HashMap<>();
    for (Map.Entry<String, SnapshotMark> file : files.entrySet()) {
      SnapshotMark mark = file.getValue();
      if (mark.series.isEmpty() || mark.partial) {
        sources.add(file.getKey());
      }
      if (!mark.series.isEmpty()) {
        latest.merge(mark.series, file, BinaryOperator.maxBy(earliestFirst));
      }
    }
    latest
        .values()
        .forEach(
            file -> sources.add(file.getValue().partial ? gaugesOf(file.getKey()) : file.getKey()));
    return sources;
  }
}
