package io.rankgrove.views.format;

import com.fasterxml.jackson.core.JsonGenerator;
import io.rankgrove.model.Node;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.views.text.JsonOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Writes a frame of one location as the nested lists that Hatchet's {@code from_literal} takes. */
final class LiteralWriter {
  private final Graph graph;
  private final Map<String, double[]> values = new LinkedHashMap<>();
  private final JsonGenerator json;
  private int openLevels;

  private LiteralWriter(GraphFrame frame, List<Column> columns, JsonGenerator json) {
    this.json = json;
    graph = frame.graph();
    columns.forEach(column -> values.put(column.name(), ColumnChoice.byNode(frame, column)));
  }

  static void write(StyledFrame view, OutputStream out) throws IOException {
    List<Column> columns = ColumnChoice.plain(view);
    try (JsonGenerator json = JsonOutput.open(out)) {
      LiteralWriter writer = new LiteralWriter(view.frame(), columns, json);
      json.writeStartArray();
      Walk.over(writer.graph, writer::node);
      writer.closeDownTo(0);
      json.writeEndArray();
      json.writeRaw('\n');
    }
  }

  private void node(Walk.Stop stop) throws IOException {
    closeDownTo(stop.depth());
    Node node = graph.node(stop.node());
    json.writeStartObject();
    json.writeStringField("name", node.name());
    JsonOutput.hatchetFrame(json, "frame", node);
    json.writeObjectFieldStart("metrics");
    for (Map.Entry<String, double[]> column : values.entrySet()) {
      JsonOutput.hatchetNumber(json, column.getKey(), column.getValue()[stop.node()]);
    }
    json.writeNumberField("_hatchet_nid", stop.node());
    json.writeEndObject();
    JsonOutput.texts(json, "attributes", node.annotations());
    if (stop.opens()) {
      json.writeArrayFieldStart("children");
      openLevels++;
    } else {
      json.writeEndObject();
    }
  }

  private void closeDownTo(int depth) throws IOException {
    for (; openLevels > depth; openLevels--) {
      json.writeEndArray();
      json.writeEndObject();
    }
  }
}
