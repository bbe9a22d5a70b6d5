package io.rankgrove.views.format;

import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.Rows;
import io.rankgrove.views.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes a frame's rows as a table, with an empty field where there is no value. */
final class CsvWriter {
  private CsvWriter() {}

  static void write(StyledFrame view, OutputStream stream) throws IOException {
    GraphFrame frame = view.frame();
    Graph graph = frame.graph();
    Rows rows = frame.rows();
    LocationIndex index = LocationIndex.of(frame);
    List<Column> columns = ColumnChoice.all(view);
    List<String> heads = index.names();
    heads.addAll(List.of("name", "path", "depth"));
    columns.forEach(column -> heads.add(column.name()));
    Set<String> texts = NodeTexts.names(graph);
    heads.forEach(texts::remove);
    heads.addAll(texts);

    Writer out = Text.writer(stream);
    out.append(heads.stream().map(Text::csvField).collect(Collectors.joining(","))).append('\n');
    for (int at = 0; at < rows.locations().size(); at++) {
      String location = fields(index, rows.locations().get(at));
      for (int row = rows.start(at); row < rows.end(at); row++) {
        int id = rows.node(row);
        out.append(Integer.toString(id)).append(location);
        out.append(',').append(Text.csvField(graph.node(id).name()));
        out.append(',').append(Text.csvField(String.join(" > ", graph.path(id))));
        out.append(',').append(Integer.toString(graph.depth(id)));
        for (Column column : columns) {
          out.append(',').append(Double.isNaN(column.get(row)) ? "" : Text.exact(column.get(row)));
        }
        for (String text : texts) {
          out.append(',').append(Text.csvField(NodeTexts.get(graph, id, text)));
        }
        out.append('\n');
      }
    }
    out.flush();
  }

  private static String fields(LocationIndex index, Location location) {
    return (index.ranks() ? field(location.rank()) : "")
        + (index.threads() ? field(location.thread()) : "");
  }

  private static String field(int level) {
    return level == Location.MERGED ? "," : "," + level;
  }
}
