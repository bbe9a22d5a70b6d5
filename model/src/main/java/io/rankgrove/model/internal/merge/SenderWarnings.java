package io.rankgrove.model.internal.merge;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.base.TextMaps;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps one rank's warning from displacing another's. While senders are added up, a job's warning
 * has a line for each of those that sort first, which does not depend on the order of arrival.
 */
final class SenderWarnings {
  private static final int MOST_SHOWN = 4;

  private SenderWarnings() {}

  /** The metadata of both. */
  static Map<String, String> unite(Map<String, String> a, Map<String, String> b) {
    Map<String, String> both = TextMaps.unite(a, b);
    String first = a.get(Fragment.WARNING);
    String second = b.get(Fragment.WARNING);
    if (first == null || second == null || first.equals(second)) {
      return both;
    }
    Stream<String> lines = Stream.concat(first.lines(), second.lines()).sorted().distinct();
    return with(both, lines.limit(MOST_SHOWN + 1).collect(Collectors.joining("\n")));
  }

  /** The same metadata with the warnings on one line. */
  static Map<String, String> shown(Map<String, String> united) {
    String warning = united.get(Fragment.WARNING);
    List<String> lines = warning == null ? List.of() : warning.lines().toList();
    if (lines.size() < 2) {
      return united;
    }
    // A file repeats its earlier warnings with a later one.
    String text =
        lines.stream()
            .limit(MOST_SHOWN)
            .filter(line -> lines.stream().noneMatch(other -> other.startsWith(line + "; ")))
            .collect(Collectors.joining("; "));
    return with(
        united, lines.size() > MOST_SHOWN ? text + "; other ranks have warnings too" : text);
  }

  private static Map<String, String> with(Map<String, String> metadata, String warning) {
    Map<String, String> changed = new TreeMap<>(metadata);
    changed.put(Fragment.WARNING, warning);
    return Collections.unmodifiableMap(changed);
  }
}
