package io.rankgrove.views.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import io.rankgrove.model.Combine;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Node;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.Rows;
import io.rankgrove.model.frame.RunInfo;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.text.JsonOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a frame's rows as JSON, each with its path, or for a graph with its node. */
final class JsonWriter {
  private final GraphFrame frame;
  private final Graph graph;
  private final List<Column> columns;
  private final LocationIndex index;
  private final JsonGenerator json;

  /** Whether names alone do not say which node a row is of, so that rows have ids. */
  private final boolean numbered;

  /** Encoded once, because a name is repeated in the path of every row below it. */
  private final SerializedString[] names;

  private JsonWriter(GraphFrame frame, List<Column> columns, JsonGenerator json) {
    this.frame = frame;
    this.columns = columns;
    this.json = json;
    graph = frame.graph();
    index = LocationIndex.of(frame);
    numbered = !graph.isTree() || hasSiblingsOfOneName(graph);
    names = new SerializedString[graph.size()];
    // Through UTF-8 and back, so that half a surrogate pair cannot fail the encoder midway.
    Arrays.setAll(
        names,
        id -> new SerializedString(new String(graph.node(id).name().getBytes(UTF_8), UTF_8)));
  }

  static void write(StyledFrame view, OutputStream out) throws IOException {
    List<Column> columns = ColumnChoice.all(view);
    try (JsonGenerator json = JsonOutput.open(out)) {
      new JsonWriter(view.frame(), columns, json).document();
      json.writeRaw('\n');
    }
  }

  private void document() throws IOException {
    json.writeStartObject();
    JsonOutput.strings(json, "exclusive", ColumnChoice.metricNames(columns, false));
    JsonOutput.strings(json, "inclusive", ColumnChoice.metricNames(columns, true));
    JsonOutput.strings(json, "index", index.names());
    JsonOutput.texts(json, "units", ColumnChoice.units(columns));
    mergeRules();
    run(frame.run());
    if (numbered) {
      links();
    }
    nodesWithoutRows();
    json.writeArrayFieldStart("rows");
    Rows rows = frame.rows();
    for (int location = 0; location < rows.locations().size(); location++) {
      for (int row = rows.start(location); row < rows.end(location); row++) {
        row(row, rows.locations().get(location));
      }
    }
    json.writeEndArray();
    json.writeEndObject();
  }

  /** What a reader needs beside the rows to merge them, and to match their nodes with others. */
  private void mergeRules() throws IOException {
    Map<String, String> combines = new TreeMap<>();
    List<String> threadScoped = new ArrayList<>();
    for (Column column : columns) {
      Metric metric = column.info().metric();
      if (column.info().isMetric() && metric.combine() != Combine.SUM) {
        combines.put(column.name(), EnumWords.of(metric.combine()));
      }
      if (column.info().isMetric() && metric.threadScoped()) {
        threadScoped.add(column.name());
      }
    }
    Set<String> annotations = new TreeSet<>();
    Set<String> attributes = new HashSet<>(Set.of(Node.NAME));
    for (int id = 0; id < graph.size(); id++) {
      annotations.addAll(graph.node(id).annotations().keySet());
      attributes.addAll(graph.node(id).attributes().keySet());
    }
    annotations.removeAll(attributes);
    JsonOutput.texts(json, "combine", combines);
    if (!threadScoped.isEmpty()) {
      JsonOutput.strings(json, "thread_scoped", threadScoped);
    }
    if (!annotations.isEmpty()) {
      JsonOutput.strings(json, "annotations", annotations);
    }
  }

  private void run(RunInfo run) throws IOException {
    JsonOutput.texts(json, "parameters", run.parameters());
    JsonOutput.texts(json, "metadata", run.metadata());
    JsonOutput.strings(json, "warnings", run.warnings());
    JobStatus status = run.status();
    if (status != null) {
      json.writeStringField("job", status.job());
      json.writeStringField("state", status.state().word());
      json.writeNumberField("rankCount", status.rankCount());
      JsonOutput.integers(json, "missingRanks", status.missingRanks().stream().mapToInt(r -> r));
      json.writeNumberField("ageMs", status.ageMs());
    }
  }

  /** Names need not be unique, so the links are given by id as well. */
  private void links() throws IOException {
    if (!graph.isTree()) {
      JsonOutput.strings(
          json,
          "roots",
          Arrays.stream(graph.roots()).mapToObj(id -> graph.node(id).name()).toList());
    }
    JsonOutput.integers(json, "root_ids", Arrays.stream(graph.roots()));
    for (boolean byName : graph.isTree() ? List.of(false) : List.of(true, false)) {
      json.writeArrayFieldStart(byName ? "edges" : "edge_ids");
      for (int parent = 0; parent < graph.size(); parent++) {
        for (int child : graph.children(parent)) {
          if (byName) {
            nameList(parent, child);
          } else {
            json.writeArray(new int[] {parent, child}, 0, 2);
          }
        }
      }
      json.writeEndArray();
    }
  }

  private static boolean hasSiblingsOfOneName(Graph tree) {
    return Stream.concat(
            Stream.of(tree.roots()), IntStream.range(0, tree.size()).mapToObj(tree::children))
        .anyMatch(
            siblings ->
                siblings.length > 1
                    && IntStream.of(siblings)
                            .mapToObj(id -> tree.node(id).name())
                            .distinct()
                            .count()
                        < siblings.length);
  }

  private void nodesWithoutRows() throws IOException {
    BitSet without = new BitSet();
    without.set(0, graph.size());
    IntStream.range(0, frame.rows().size()).map(frame.rows()::node).forEach(without::clear);
    if (without.isEmpty()) {
      return;
    }
    json.writeArrayFieldStart("nodes_without_rows");
    for (int id : without.stream().toArray()) {
      pathOrName(id);
    }
    json.writeEndArray();
  }

  private void row(int row, Location location) throws IOException {
    int id = frame.rows().node(row);
    json.writeStartObject();
    json.writeFieldName(graph.isTree() ? "path" : "name");
    pathOrName(id);
    if (numbered) {
      json.writeNumberField("id", id);
    }
    if (!graph.node(id).label().equals(graph.node(id).name())) {
      json.writeStringField("label", graph.node(id).label());
    }
    if (index.ranks()) {
      level("rank", location.rank());
    }
    if (index.threads()) {
      level("thread", location.thread());
    }
    json.writeObjectFieldStart("values");
    for (Column column : columns) {
      json.writeFieldName(column.name());
      value(column, column.get(row));
    }
    json.writeEndObject();
    Map<String, String> texts = NodeTexts.of(graph.node(id));
    if (!texts.isEmpty()) {
      JsonOutput.texts(json, "attributes", texts);
    }
    json.writeEndObject();
  }

  private void level(String name, int number) throws IOException {
    if (number == Location.MERGED) {
      json.writeNullField(name);
    } else {
      json.writeNumberField(name, number);
    }
  }

  private void value(Column column, double value) throws IOException {
    if (Double.isNaN(value)) {
      json.writeNull();
    } else if (!column.info().isMetric() && value == (int) value) {
      json.writeNumber((int) value);
    } else {
      // Jackson quotes infinities.
      json.writeNumber(value);
    }
  }

  private void pathOrName(int id) throws IOException {
    if (!graph.isTree()) {
      json.writeString(names[id]);
      return;
    }
    int[] path = new int[graph.depth(id) + 1];
    for (int at = id; at != Graph.NO_PARENT; at = graph.parent(at)) {
      path[graph.depth(at)] = at;
    }
    nameList(path);
  }

  private void nameList(int... ids) throws IOException {
    json.writeStartArray();
    for (int id : ids) {
      json.writeString(names[id]);
    }
    json.writeEndArray();
  }
}
