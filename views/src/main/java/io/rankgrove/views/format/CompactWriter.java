package io.rankgrove.views.format;

import com.fasterxml.jackson.core.JsonGenerator;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.internal.assemble.TreeGraphs;
import io.rankgrove.views.text.JsonOutput;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.UnitScales;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Writes a frame of one location as arrays by node, for programs that draw large trees. A shared
 * node is written once, under its first caller.
 */
final class CompactWriter {
  private CompactWriter() {}

  static void write(StyledFrame view, OutputStream out) throws IOException {
    write(view, ColumnChoice.inBothForms(view), out);
  }

  static void write(StyledFrame view, List<Column> columns, OutputStream out) throws IOException {
    GraphFrame frame = view.frame();
    try (JsonGenerator json = JsonOutput.open(out)) {
      json.writeStartObject();
      json.writeStringField("caption", view.caption());
      JsonOutput.strings(json, "warnings", frame.run().warnings());
      json.writeBooleanField("tree", frame.graph().isTree());
      nodes(frame.graph(), NodeTexts.labels(view), json);
      json.writeArrayFieldStart("columns");
      for (Column column : columns) {
        json.writeStartObject();
        describe(column, json);
        values(ColumnChoice.byNode(frame, column), json);
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeArrayFieldStart("available");
      for (Column column : frame.columns()) {
        json.writeStartObject();
        describe(column, json);
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeFieldName(UnitScales.FIELD);
      Records.write(UnitScales.of(frame.columns().stream().map(c -> c.info().unit())), json);
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  private static void nodes(Graph graph, IntFunction<String> labels, JsonGenerator json)
      throws IOException {
    Map<String, Integer> positions = new LinkedHashMap<>();
    int[] names = new int[graph.size()];
    for (int id = 0; id < names.length; id++) {
      names[id] = positions.computeIfAbsent(labels.apply(id), unused -> positions.size());
    }
    JsonOutput.strings(json, "labels", positions.keySet());
    JsonOutput.integers(json, "names", IntStream.of(names));
    JsonOutput.integers(json, "parents", IntStream.range(0, graph.size()).map(graph::parent));
    json.writeArrayFieldStart("ids");
    for (long pathId : TreeGraphs.pathIds(graph)) {
      json.writeString(HexFormat.of().toHexDigits(pathId));
    }
    json.writeEndArray();
  }

  private static void describe(Column column, JsonGenerator json) throws IOException {
    json.writeStringField("name", column.name());
    json.writeStringField("kind", MetricList.kind(column));
    json.writeStringField("unit", column.info().unit());
  }

  private static void values(double[] values, JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("values");
    for (double value : values) {
      if (Double.isFinite(value)) {
        json.writeNumber(value);
      } else {
        json.writeNull();
      }
    }
    json.writeEndArray();
  }
}
