package io.rankgrove.readers.internal.extrap;

import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.model.scaling.internal.NumberTexts;
import io.rankgrove.readers.internal.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The older JSON layout, in which lists of flat objects refer to each other by id. */
final class IdTables {
  private static final String PAIRS = "parameter_value_pairs";

  private final JsonParser json;
  private final Map<String, List<Row>> tables = new HashMap<>();

  private record Row(long line, Map<String, String> fields, List<Row> pairs) {
    String text(String key) {
      String text = fields.get(key);
      if (text == null) {
        throw ValueCollector.problem(line, "the object has no " + key);
      }
      return text;
    }

    double number(String key) {
      return NumberTexts.parse(text(key))
          .orElseThrow(() -> ValueCollector.problem(line, ValueCollector.notANumber(text(key))));
    }

    /** The row that one of this row's fields refers to. */
    Row follow(String key, Map<Double, Row> byId) {
      Row row = byId.get(number(key));
      if (row == null) {
        throw ValueCollector.problem(
            line, "nothing has the id that " + key + " gives, " + text(key));
      }
      return row;
    }
  }

  IdTables(JsonParser json) {
    this.json = json;
  }

  void read(String table) throws IOException {
    Json.forEachItem(json, table, () -> readRow(table));
  }

  void readRow(String table) throws IOException {
    tables
        .computeIfAbsent(table, unused -> new ArrayList<>())
        .add(row(table.equals("coordinates")));
  }

  /** Does nothing for a file in the newer layout. */
  void addTo(ValueCollector entries) {
    List<Row> parameters = List.copyOf(byId(rows("parameters"), "id").values());
    if (!parameters.isEmpty()) {
      entries.parameters(
          parameters.get(0).line, parameters.stream().map(row -> row.text("name")).toList());
    }
    Map<Double, Row> callPaths = byId(rows("callpaths"), "id");
    Map<Double, Row> metrics = byId(rows("metrics"), "id");
    Map<Double, Row> points = byId(rows("coordinates"), "id");
    for (Row row : rows("measurements")) {
      entries.add(
          row.line,
          row.follow("callpath_id", callPaths).text("name"),
          row.follow("metric_id", metrics).text("name"),
          byId(row.follow("coordinate_id", points).pairs, "parameter_id").values().stream()
              .mapToDouble(pair -> pair.number("parameter_value"))
              .toArray(),
          new double[] {row.number("value")});
    }
  }

  private Row row(boolean hasPairs) throws IOException {
    Json.expectObject(json, "each item");
    Row row = new Row(ExtrapJson.line(json), new HashMap<>(), new ArrayList<>());
    while (Json.nextField(json)) {
      if (hasPairs && ExtrapJson.key(json).equals(PAIRS)) {
        Json.forEachItem(json, PAIRS, () -> row.pairs.add(row(false)));
      } else {
        row.fields.put(ExtrapJson.key(json), json.getText());
        json.skipChildren();
      }
    }
    return row;
  }

  private List<Row> rows(String table) {
    return tables.getOrDefault(table, List.of());
  }

  private static Map<Double, Row> byId(List<Row> rows, String key) {
    Map<Double, Row> byId = new TreeMap<>();
    for (Row row : rows) {
      if (byId.put(row.number(key), row) != null) {
        throw ValueCollector.problem(
            row.line, "the " + key + " " + row.text(key) + " is used twice");
      }
    }
    return byId;
  }
}
