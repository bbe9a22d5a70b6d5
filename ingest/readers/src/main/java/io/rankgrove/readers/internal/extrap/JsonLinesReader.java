package io.rankgrove.readers.internal.extrap;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.ReadErrors;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An object on each line, with {@code params}, {@code value} and perhaps a path and a metric. A
 * list of such objects will do too.
 */
final class JsonLinesReader {
  private static final String NO_METRIC = "<default>";

  private final JsonParser json;
  private final ValueCollector entries;
  private List<String> parameters = List.of();

  JsonLinesReader(JsonParser json, ValueCollector entries) {
    this.json = json;
    this.entries = entries;
  }

  ValueCollector read() throws IOException {
    boolean inList = json.isExpectedStartArrayToken() && Json.nextItem(json);
    do {
      readLine();
    } while (inList ? Json.nextItem(json) : json.nextToken() != null);
    return entries;
  }

  private void readLine() throws IOException {
    Json.expectObject(json, "each line");
    long line = ExtrapJson.line(json);
    Map<String, Double> point = new LinkedHashMap<>();
    String callPath = ExtrapFormat.NO_PATH;
    String metric = NO_METRIC;
    double[] values = {};
    while (Json.nextField(json)) {
      switch (ExtrapJson.key(json)) {
        case "params" -> {
          Json.expectObject(json, "params");
          while (Json.nextField(json)) {
            point.put(json.currentName(), ExtrapJson.number(json));
          }
        }
        case "callpath" -> callPath = ExtrapJson.text(json, "callpath");
        case "metric" -> metric = ExtrapJson.text(json, "metric");
        case "value" -> values = ExtrapJson.numbers(json);
        default -> json.skipChildren();
      }
    }
    if (point.isEmpty() || values.length == 0) {
      throw ValueCollector.problem(line, "it has no " + (point.isEmpty() ? "params" : "value"));
    }
    entries.add(line, callPath, metric, ordered(line, point), values);
  }

  /** The first line fixes the parameters and their order. */
  private double[] ordered(long line, Map<String, Double> point) {
    if (parameters.isEmpty()) {
      parameters = List.copyOf(point.keySet());
      entries.parameters(line, parameters);
    }
    if (!point.keySet().equals(Set.copyOf(parameters))) {
      throw ValueCollector.problem(
          line,
          "it has the parameters %s, but the first line has %s"
              .formatted(ReadErrors.some(point.keySet()), ReadErrors.some(parameters)));
    }
    return parameters.stream().mapToDouble(name -> requireNonNull(point.get(name))).toArray();
  }
}
