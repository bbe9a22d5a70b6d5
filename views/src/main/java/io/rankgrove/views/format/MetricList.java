package io.rankgrove.views.format;

import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.views.text.Records;
import io.rankgrove.views.text.ReportFormat;
import io.rankgrove.views.text.TextTable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Lists a frame's columns in place of its rows. */
public final class MetricList {
  private record Entry(String name, String kind, String unit) {}

  private MetricList() {}

  /** As records in the formats of tables, and otherwise as aligned text. */
  public static void write(GraphFrame frame, OutputFormat format, OutputStream out)
      throws IOException {
    List<Entry> entries = new ArrayList<>();
    frame.columns().forEach(c -> entries.add(new Entry(c.name(), kind(c), c.info().unit())));
    NodeTexts.names(frame.graph()).forEach(name -> entries.add(new Entry(name, "text", "")));
    Records<Entry> records =
        new Records<>(entries)
            .text("name", Entry::name)
            .text("kind", Entry::kind)
            .text("unit", Entry::unit);
    switch (format) {
      case JSON -> Records.writeJson(records, out);
      case CSV -> records.writeCsv(out);
      case PARQUET -> records.writeParquet(out);
      default -> {
        TextTable<Entry> table = new TextTable<>(entries);
        table.label("name", Entry::name).label("kind", Entry::kind).label("unit", Entry::unit);
        ReportFormat.table(table.linesOfAllColumns()).body().writeTo(out);
      }
    }
  }

  static String kind(Column column) {
    if (!column.info().isMetric()) {
      return "number";
    }
    return column.info().inclusive() ? "inclusive" : "exclusive";
  }
}
