package io.rankgrove.views.format;

import com.fasterxml.jackson.core.JsonGenerator;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.Rows;
import io.rankgrove.views.text.JsonOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes the JSON that Hatchet's {@code from_json} opens. It ignores the fields that we add. */
final class HatchetWriter {
  private final GraphFrame frame;
  private final Graph graph;
  private final List<Column> columns;
  private final LocationIndex index;
  private final JsonGenerator json;

  private HatchetWriter(GraphFrame frame, List<Column> columns, JsonGenerator json) {
    this.frame = frame;
    this.columns = columns;
    this.json = json;
    graph = frame.graph();
    index = LocationIndex.of(frame);
  }

  static void write(StyledFrame view, OutputStream out) throws IOException {
    List<Column> columns = ColumnChoice.plain(view);
    try (JsonGenerator json = JsonOutput.open(out)) {
      new HatchetWriter(view.frame(), columns, json).document();
      json.writeRaw('\n');
    }
  }

  private void document() throws IOException {
    json.writeStartObject();
    json.writeArrayFieldStart("graph");
    nodes();
    json.writeEndArray();
    JsonOutput.strings(json, "dataframe_indices", index.names());
    json.writeArrayFieldStart("dataframe");
    BitSet fillers = rows();
    json.writeEndArray();
    JsonOutput.integers(json, "filler_rows", fillers.stream());
    JsonOutput.strings(json, "inclusive_metrics", ColumnChoice.metricNames(columns, true));
    JsonOutput.strings(json, "exclusive_metrics", ColumnChoice.metricNames(columns, false));
    JsonOutput.texts(json, "units", ColumnChoice.units(columns));
    JsonOutput.texts(json, "metadata", frame.run().metadata());
    json.writeEndObject();
  }

  /**
   * A map per tree. Hatchet would copy a node that two maps share, so any other graph is one map.
   * It takes the nodes without callers for the roots, so calls to a root are listed apart.
   */
  private void nodes() throws IOException {
    BitSet roots = new BitSet();
    Arrays.stream(graph.roots()).forEach(roots::set);
    json.writeStartObject();
    for (int id = 0; id < graph.size(); id++) {
      if (id > 0 && roots.get(id) && graph.isTree()) {
        json.writeEndObject();
        json.writeStartObject();
      }
      int[] children = graph.children(id);
      json.writeObjectFieldStart(Integer.toString(id));
      JsonOutput.hatchetFrame(json, "data", graph.node(id));
      JsonOutput.integers(json, "children", Arrays.stream(children).filter(c -> !roots.get(c)));
      if (Arrays.stream(children).anyMatch(roots::get)) {
        JsonOutput.integers(json, "called_roots", Arrays.stream(children).filter(roots::get));
      }
      json.writeEndObject();
    }
    json.writeEndObject();
  }

  /**
   * Hatchet's operations need a row for every node and location, so absent ones hold nulls. Returns
   * their positions.
   */
  private BitSet rows() throws IOException {
    BitSet fillers = new BitSet();
    Rows rows = frame.rows();
    int[] next = IntStream.range(0, rows.locations().size()).map(rows::start).toArray();
    Set<String> notTexts = new HashSet<>(Set.of("node", "rank", "thread", "type"));
    columns.forEach(column -> notTexts.add(column.name()));
    for (int id = 0; id < graph.size(); id++) {
      Map<String, String> texts = NodeTexts.of(graph.node(id));
      texts.keySet().removeAll(notTexts);
      texts.put("name", graph.node(id).name());
      for (int at = 0; at < next.length; at++) {
        boolean present = next[at] < rows.end(at) && rows.node(next[at]) == id;
        startRow(id, rows.locations().get(at), texts);
        for (Column column : columns) {
          JsonOutput.hatchetNumber(
              json, column.name(), present ? column.get(next[at]) : Double.NaN);
        }
        json.writeEndObject();
        next[at] += present ? 1 : 0;
        fillers.set(id * next.length + at, !present);
      }
    }
    return fillers;
  }

  private void startRow(int id, Location location, Map<String, String> texts) throws IOException {
    json.writeStartObject();
    json.writeNumberField("node", id);
    if (index.ranks()) {
      json.writeNumberField("rank", location.rank());
    }
    if (index.threads()) {
      json.writeNumberField("thread", location.thread());
    }
    for (Map.Entry<String, String> text : texts.entrySet()) {
      json.writeStringField(text.getKey(), text.getValue());
    }
  }
}
