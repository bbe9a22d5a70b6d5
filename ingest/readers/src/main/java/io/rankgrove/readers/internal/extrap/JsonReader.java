package io.rankgrove.readers.internal.extrap;

import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.readers.internal.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One object with {@code parameters}, and {@code measurements} by call path and then by metric. */
final class JsonReader {
  private final JsonParser json;
  private final ValueCollector entries;
  private final IdTables tables;

  JsonReader(JsonParser json, ValueCollector entries) {
    this.json = json;
    this.entries = entries;
    tables = new IdTables(json);
  }

  ValueCollector read() throws IOException {
    Json.expectObject(json, "the document");
    while (Json.nextField(json)) {
      switch (ExtrapJson.key(json)) {
        case "parameters" -> readParameters();
        case "measurements" -> readMeasurements();
        case "callpaths", "metrics", "coordinates" -> tables.read(ExtrapJson.key(json));
        default -> json.skipChildren();
      }
    }
    tables.addTo(entries);
    return entries;
  }

  private void readParameters() throws IOException {
    Json.expectList(json, "parameters");
    long line = ExtrapJson.line(json);
    List<String> names = new ArrayList<>();
    while (Json.nextItem(json)) {
      if (json.isExpectedStartObjectToken()) {
        tables.readRow("parameters");
      } else {
        names.add(ExtrapJson.text(json, "a parameter"));
      }
    }
    if (!names.isEmpty()) {
      entries.parameters(line, names);
    }
  }

  private void readMeasurements() throws IOException {
    if (json.isExpectedStartArrayToken()) {
      tables.read("measurements");
      return;
    }
    Json.expectObject(json, "measurements");
    while (Json.nextField(json)) {
      String path = json.currentName();
      Json.expectObject(json, "the metrics of a call path");
      while (Json.nextField(json)) {
        String metric = json.currentName();
        Json.forEachItem(json, "the measurements of a metric", () -> readMeasurement(path, metric));
      }
    }
  }

  private void readMeasurement(String callPath, String metric) throws IOException {
    Json.expectObject(json, "a measurement");
    long line = ExtrapJson.line(json);
    double[] point = {};
    double[] values = {};
    while (Json.nextField(json)) {
      switch (ExtrapJson.key(json)) {
        case "point" -> point = ExtrapJson.numbers(json);
        case "values" -> values = ExtrapJson.numbers(json);
        default -> json.skipChildren();
      }
    }
    if (point.length == 0 || values.length == 0) {
      throw ValueCollector.problem(line, "a measurement needs a point and values");
    }
    entries.add(line, callPath, metric, point, values);
  }
}
