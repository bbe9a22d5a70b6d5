package io.rankgrove.views.text;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;

/** Shortens the paths of a table's rows, so that different paths do not read the same. */
public final class DistinctPaths {
  private DistinctPaths() {}

  public static <R> Function<R, String> of(List<R> rows, Function<R, List<String>> path) {
    return of(rows, path, path.andThen(TextTable::path));
  }

  /** Rows whose shortened paths would read the same get the names in which they differ. */
  public static <R> Function<R, String> of(
      List<R> rows, Function<R, List<String>> path, Function<R, String> shortened) {
    Map<List<String>, String> remarks = new HashMap<>();
    for (List<R> alike : rows.stream().collect(groupingBy(shortened)).values()) {
      addRemarks(
          alike.stream()
              .map(path)
              .distinct()
              .sorted(Comparator.comparing(names -> String.join("\n", names)))
              .toList(),
          remarks);
    }
    return row -> shortened.apply(row) + remarks.getOrDefault(path.apply(row), "");
  }

  /** Each path is compared with its two neighbours. */
  private static void addRemarks(List<List<String>> sorted, Map<List<String>, String> remarks) {
    for (int at = 0; at < sorted.size(); at++) {
      List<String> names = sorted.get(at);
      TreeSet<Integer> depths = new TreeSet<>();
      for (List<String> other :
          sorted.subList(Math.max(0, at - 1), Math.min(sorted.size(), at + 2))) {
        depths.add(Arrays.mismatch(names.toArray(), other.toArray()));
      }
      String differing =
          depths.subSet(0, names.size()).stream().map(names::get).collect(joining(" and "));
      if (!differing.isEmpty()) {
        remarks.put(names, " (via " + differing + ")");
      }
    }
  }
}
