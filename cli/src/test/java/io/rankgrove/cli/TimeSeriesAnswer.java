package io.rankgrove.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The totals of a Caliper time series, of which Hatchet's one frame has only the first step. */
final class TimeSeriesAnswer {
  private static final Path CASE =
      ReaderCase.REFERENCE.resolve("hatchet/caliper-cali/timeseries-small");
  private static final int STEPS = 5;

  /** The loop's last record has no first iteration, so it is in none of Hatchet's steps. */
  private static final Map<String, Double> LAST_RECORD =
      Map.of("count", 1.0, "sum#region.count", 1.0, "sum#time.duration.ns", 114_486.0);

  private TimeSeriesAnswer() {}

  /** Replaces the rows by those of every step, with the columns that add up. */
  static void addUpSteps(ObjectNode answer) {
    ArrayNode rows = answer.putArray("rows");
    for (int step = 0; step < STEPS; step++) {
      for (JsonNode row : read(step).required("rows")) {
        ObjectNode values = row.withObjectProperty("values").retain(LAST_RECORD.keySet());
        values.removeIf(JsonNode::isNull);
        rows.add(row);
      }
    }
    LAST_RECORD.forEach(addRow(rows, "main", "mainloop")::put);
    // Of main's two records in the first step, Hatchet keeps the first.
    addRow(rows, "main").put("count", 1).put("sum#time.duration.ns", 200_739);
  }

  private static ObjectNode addRow(ArrayNode rows, String... path) {
    ObjectNode row = rows.addObject();
    Stream.of(path).forEach(row.putArray("path")::add);
    return row.putObject("values");
  }

  private static JsonNode read(int step) {
    try {
      return new ObjectMapper().readTree(CASE.resolve("expected-step-" + step + ".json").toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
