package io.rankgrove.views.format;

import com.fasterxml.jackson.core.JsonGenerator;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.views.text.JsonOutput;
import io.rankgrove.views.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Lists a frame's columns in place of its rows. */
public final class MetricList {
  private static final List<String> HEADS = List.of("name", "kind", "unit");

  private MetricList() {}

  /** As a list of objects for {@code json}, a table for {@code csv}, and otherwise aligned text. */
  public static void write(GraphFrame frame, OutputFormat format, OutputStream out)
      throws IOException {
    List<List<String>> table = new ArrayList<>(List.of(HEADS));
    frame.columns().forEach(c -> table.add(List.of(c.name(), kind(c), c.info().unit())));
    NodeTexts.names(frame.graph()).forEach(name -> table.add(List.of(name, "text", "")));
    if (format == OutputFormat.JSON) {
      json(table.subList(1, table.size()), out);
      return;
    }
    int width = table.stream().mapToInt(row -> row.get(0).length()).max().orElseThrow();
    Writer text = Text.writer(out);
    for (List<String> row : table) {
      text.append(
          format == OutputFormat.CSV
              ? row.stream().map(Text::csvField).collect(Collectors.joining(","))
              : Text.printable(String.format("%-" + width + "s  %-9s  %s", row.toArray()))
                  .stripTrailing());
      text.append('\n');
    }
    text.flush();
  }

  static String kind(Column column) {
    if (!column.info().isMetric()) {
      return "number";
    }
    return column.info().inclusive() ? "inclusive" : "exclusive";
  }

  private static void json(List<List<String>> rows, OutputStream out) throws IOException {
    try (JsonGenerator json = JsonOutput.open(out)) {
      json.writeStartArray();
      for (List<String> row : rows) {
        json.writeStartObject();
        for (int i = 0; i < HEADS.size(); i++) {
          json.writeStringField(HEADS.get(i), row.get(i));
        }
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeRaw('\n');
    }
  }
}
