package io.rankgrove.views.format.stacks;

import com.fasterxml.jackson.core.JsonGenerator;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.Rows;
import io.rankgrove.views.text.JsonOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes one metric in speedscope's own format: a sampled profile for each rank. */
public final class SpeedscopeWriter {
  private static final String SCHEMA = "https://www.speedscope.app/file-format-schema.json";

  /** A negative share below this is left by subtracting callees, and is not worth a warning. */
  private static final double ROUNDING = 1e-9;

  private final GraphFrame frame;
  private final StackMetric metric;
  private final String unit;

  /** The positions of each rank's locations. */
  private final SortedMap<Integer, List<Integer>> ranks;

  public SpeedscopeWriter(GraphFrame frame, StackMetric metric, boolean byRank) {
    this.frame = frame;
    this.metric = metric;
    unit = Stream.of("seconds", "bytes").filter(metric::convertsTo).findFirst().orElse("none");
    List<Location> locations = frame.rows().locations();
    ranks =
        IntStream.range(0, locations.size())
            .boxed()
            .collect(
                Collectors.groupingBy(
                    at -> byRank ? locations.get(at).rank() : Location.MERGED,
                    TreeMap::new,
                    Collectors.toList()));
  }

  public List<String> warnings() {
    double least = -ROUNDING * metric.values().map(Math::abs).sum();
    long negative =
        ranks.values().stream()
            .mapToLong(rank -> byNode(rank).values().stream().filter(sum -> sum < least).count())
            .sum();
    return negative == 0
        ? List.of()
        : List.of(
            "speedscope takes no negative values, so %d of '%s' are written as 0; pprof keeps them"
                .formatted(negative, metric.name()));
  }

  public void write(String name, OutputStream out) throws IOException {
    StackFrames frames = new StackFrames(frame.graph());
    try (JsonGenerator json = JsonOutput.open(out)) {
      json.writeStartObject();
      json.writeStringField("$schema", SCHEMA);
      json.writeStringField("exporter", "rankgrove");
      json.writeStringField("name", name);
      json.writeObjectFieldStart("shared");
      json.writeArrayFieldStart("frames");
      for (StackFrames.Frame function : frames.all()) {
        writeFrame(function, json);
      }
      json.writeEndArray();
      json.writeEndObject();
      json.writeArrayFieldStart("profiles");
      for (Map.Entry<Integer, List<Integer>> rank : ranks.entrySet()) {
        writeProfile(rank.getKey(), byNode(rank.getValue()), frames, json);
      }
      json.writeEndArray();
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  private static void writeFrame(StackFrames.Frame function, JsonGenerator json)
      throws IOException {
    json.writeStartObject();
    json.writeStringField("name", function.name());
    if (!function.file().isEmpty()) {
      json.writeStringField("file", function.file());
    }
    if (function.line() > 0) {
      json.writeNumberField("line", function.line());
    }
    json.writeEndObject();
  }

  private void writeProfile(
      int rank, SortedMap<Integer, Double> byNode, StackFrames frames, JsonGenerator json)
      throws IOException {
    double factor = metric.factorTo(unit);
    double[] weights =
        byNode.values().stream().mapToDouble(value -> Math.max(0, value * factor)).toArray();
    json.writeStartObject();
    json.writeStringField("type", "sampled");
    // Our reader takes the metric and the rank from this name.
    json.writeStringField(
        "name",
        metric.name() + " profile for " + (rank == Location.MERGED ? "the run" : "rank " + rank));
    json.writeStringField("unit", unit);
    json.writeNumberField("startValue", 0);
    json.writeNumberField("endValue", Arrays.stream(weights).sum());
    json.writeArrayFieldStart("samples");
    for (int node : byNode.keySet()) {
      int[] stack = frames.stackOf(node);
      json.writeArray(stack, 0, stack.length);
    }
    json.writeEndArray();
    json.writeFieldName("weights");
    json.writeArray(weights, 0, weights.length);
    json.writeEndObject();
  }

  /** Sums a rank's threads. The order of ids keeps a caller's stacks together. */
  private SortedMap<Integer, Double> byNode(List<Integer> locations) {
    Rows rows = frame.rows();
    SortedMap<Integer, Double> sums = new TreeMap<>();
    for (int at : locations) {
      for (int row = rows.start(at); row < rows.end(at); row++) {
        double value = metric.column().get(row);
        sums.merge(rows.node(row), Double.isNaN(value) ? 0 : value, Double::sum);
      }
    }
    return sums;
  }
}
