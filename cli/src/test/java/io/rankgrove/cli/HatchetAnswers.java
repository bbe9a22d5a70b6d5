package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Compares the output of {@code --format json} with an answer recorded from Hatchet. */
final class HatchetAnswers {
  private static final double TOLERANCE = 1e-9;

  private HatchetAnswers() {}

  /** Rows of one path add up, a row of zeros may be absent, and we may have more columns. */
  static void assertSameFrame(JsonNode actual, JsonNode expected) {
    for (String list : List.of("exclusive", "inclusive")) {
      assertThat(items(actual, list)).as(list).containsAll(items(expected, list));
    }
    for (String list : List.of("index", "roots", "edges")) {
      assertThat(items(actual, list)).as(list).isEqualTo(items(expected, list));
    }
    assertThat(nodes(actual)).as("nodes").isEqualTo(nodes(expected));
    if (expected.has("nodes_without_rows")) {
      assertThat(items(actual, "nodes_without_rows"))
          .isEqualTo(items(expected, "nodes_without_rows"));
    }
    Map<String, Map<String, Double>> rows = rows(actual);
    Map<String, Map<String, Double>> wanted = rows(expected);
    assertThat(wanted.keySet()).as("rows").containsAll(rows.keySet());
    wanted.forEach(
        (key, values) -> {
          if (rows.containsKey(key) || values.values().stream().anyMatch(value -> value != 0)) {
            assertThat(rows).containsKey(key);
            assertSameRow(key, rows.getOrDefault(key, Map.of()), values);
          }
        });
  }

  private static String key(JsonNode row) {
    return node(row) + " rank " + row.path("rank") + " thread " + row.path("thread");
  }

  private static void assertSameRow(
      String key, Map<String, Double> actual, Map<String, Double> expected) {
    expected.forEach(
        (column, wanted) -> {
          double value = actual.getOrDefault(column, Double.NaN);
          if (!Double.isFinite(wanted)) {
            assertThat(Double.toString(value)).as("%s of %s", column, key).isEqualTo("" + wanted);
          } else {
            assertThat(value)
                .as("%s of %s", column, key)
                .isCloseTo(wanted, within(Math.abs(wanted) * TOLERANCE));
          }
        });
  }

  private static Map<String, Map<String, Double>> rows(JsonNode frame) {
    Map<String, Map<String, Double>> rows = new TreeMap<>();
    for (JsonNode row : frame.required("rows")) {
      Map<String, Double> values = rows.computeIfAbsent(key(row), unused -> new TreeMap<>());
      row.required("values")
          .forEachEntry(
              (column, value) -> values.merge(column, value.asDouble(Double.NaN), Double::sum));
    }
    return rows;
  }

  private static Set<String> nodes(JsonNode frame) {
    Set<String> nodes = new TreeSet<>(items(frame, "nodes_without_rows"));
    frame.required("rows").forEach(row -> nodes.add(node(row)));
    return nodes;
  }

  private static String node(JsonNode row) {
    return row.required(row.has("path") ? "path" : "name").toString();
  }

  private static List<String> items(JsonNode frame, String list) {
    return frame.path(list).valueStream().map(JsonNode::toString).sorted().toList();
  }
}
