package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads timemory's JSON for comparisons, without any of the product's code. */
final class TimemoryJson {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final double RELATIVE = 1e-9;
  private static final double ABSOLUTE = 1e-14;

  private TimemoryJson() {}

  /** The file's components by id. */
  static JsonNode components(String json) throws IOException {
    return MAPPER.readTree(json).required("timemory");
  }

  static ObjectNode header(JsonNode component) {
    return component.<ObjectNode>deepCopy().remove(List.of("ranks", "graph", "mpi"));
  }

  /** A flat component's records by rank and key. */
  static Map<String, JsonNode> records(JsonNode component) {
    Map<String, JsonNode> records = new TreeMap<>();
    for (JsonNode rank : component.required("ranks")) {
      assertThat(rank.required("graph")).hasSize(rank.required("graph_size").asInt());
      for (JsonNode record : rank.required("graph")) {
        String key =
            rank.get("rank") + " " + fields(record, "prefix", "depth", "hash", "rolling_hash");
        assertThat(records.put(key, record)).as("an earlier %s", key).isNull();
      }
    }
    return records;
  }

  /** The nodes of a component with one rank's tree, by their paths of label, depth and hash. */
  static Map<String, JsonNode> nodes(JsonNode component) {
    assertThat(component.required("graph")).hasSize(1);
    Map<String, JsonNode> nodes = new TreeMap<>();
    collect(component.required("graph").required(0), "", nodes);
    return nodes;
  }

  /** Compares the {@code entry} and {@code stats} of two records, except for laps. */
  static void assertSameNumbers(String where, JsonNode actual, JsonNode expected) {
    for (String exact : List.of("/entry/value", "/entry/accum", "/stats/count")) {
      assertThat(actual.requiredAt(exact))
          .as("%s of %s", exact, where)
          .isEqualTo(expected.requiredAt(exact));
    }
    for (String statistic : List.of("sum", "sqr", "min", "max", "mean")) {
      assertClose(where, "/stats/" + statistic, actual, expected);
    }
  }

  static void assertClose(String where, String pointer, JsonNode actual, JsonNode expected) {
    JsonNode wanted = expected.requiredAt(pointer);
    if (wanted.isObject()) {
      wanted
          .fieldNames()
          .forEachRemaining(item -> assertClose(where, pointer + "/" + item, actual, expected));
    } else if (wanted.isNumber()) {
      double tolerance = Math.max(ABSOLUTE, RELATIVE * Math.abs(wanted.doubleValue()));
      assertThat(actual.requiredAt(pointer).doubleValue())
          .as("%s of %s", pointer, where)
          .isCloseTo(wanted.doubleValue(), within(tolerance));
    } else {
      assertThat(actual.requiredAt(pointer)).as("%s of %s", pointer, where).isEqualTo(wanted);
    }
  }

  private static void collect(JsonNode trees, String above, Map<String, JsonNode> nodes) {
    for (JsonNode tree : trees) {
      String path = above + "/" + fields(tree.required("node"), "prefix", "depth", "hash");
      assertThat(nodes.put(path, tree.required("node"))).as("an earlier %s", path).isNull();
      collect(tree.required("children"), path, nodes);
    }
  }

  private static String fields(JsonNode object, String... names) {
    return Stream.of(names)
        .map(name -> object.required(name).asText())
        .collect(Collectors.joining(" "));
  }
}
