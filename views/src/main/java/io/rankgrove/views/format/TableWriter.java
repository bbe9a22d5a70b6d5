package io.rankgrove.views.format;

import static io.rankgrove.views.parquet.ParquetType.REAL;
import static io.rankgrove.views.parquet.ParquetType.TEXT;
import static io.rankgrove.views.parquet.ParquetType.WHOLE;

import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.Rows;
import io.rankgrove.views.parquet.ParquetFile;
import io.rankgrove.views.parquet.TableColumn;
import io.rankgrove.views.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a frame's rows as a table: the same columns as CSV and as Parquet. */
final class TableWriter {
  private TableWriter() {}

  /** A field is empty where there is no value. */
  static void writeCsv(StyledFrame view, OutputStream stream) throws IOException {
    List<TableColumn> table = table(view);
    Writer out = Text.writer(stream);
    out.append(table.stream().map(c -> Text.csvField(c.name())).collect(Collectors.joining(",")));
    for (int row = 0; row < view.frame().rows().size(); row++) {
      char separator = '\n';
      for (TableColumn column : table) {
        out.append(separator).append(csvField(column.byRow().apply(row)));
        separator = ',';
      }
    }
    out.append('\n').flush();
  }

  static void writeParquet(StyledFrame view, OutputStream out) throws IOException {
    Map<String, String> units = new TreeMap<>();
    ColumnChoice.units(ColumnChoice.all(view))
        .forEach((name, unit) -> units.put("unit:" + name, unit));
    ParquetFile.write(table(view), view.frame().rows().size(), units, out);
  }

  private static List<TableColumn> table(StyledFrame view) {
    Graph graph = view.frame().graph();
    Rows rows = view.frame().rows();
    LocationIndex index = LocationIndex.of(view.frame());
    List<TableColumn> table = new ArrayList<>();
    table.add(new TableColumn("node", WHOLE, rows::node));
    if (index.ranks()) {
      table.add(level("rank", rows, Location::rank));
    }
    if (index.threads()) {
      table.add(level("thread", rows, Location::thread));
    }
    table.add(new TableColumn("name", TEXT, row -> graph.node(rows.node(row)).name()));
    table.add(new TableColumn("path", TEXT, row -> String.join(" > ", graph.path(rows.node(row)))));
    table.add(new TableColumn("depth", WHOLE, row -> graph.depth(rows.node(row))));
    for (Column column : ColumnChoice.all(view)) {
      table.add(new TableColumn(column.name(), REAL, column::get));
    }
    Set<String> texts = NodeTexts.names(graph);
    table.forEach(column -> texts.remove(column.name()));
    texts.forEach(
        text -> table.add(new TableColumn(text, TEXT, row -> graph.text(rows.node(row), text))));
    return table;
  }

  private static TableColumn level(String name, Rows rows, ToIntFunction<Location> level) {
    int[] byRow = new int[rows.size()];
    for (int at = 0; at < rows.locations().size(); at++) {
      Arrays.fill(byRow, rows.start(at), rows.end(at), level.applyAsInt(rows.locations().get(at)));
    }
    return new TableColumn(name, WHOLE, row -> byRow[row] == Location.MERGED ? null : byRow[row]);
  }

  private static String csvField(@Nullable Object value) {
    if (value instanceof Double number) {
      return number.isNaN() ? "" : Text.exact(number);
    }
    if (value instanceof String text) {
      return Text.csvField(text);
    }
    return value == null ? "" : value.toString();
  }
}
