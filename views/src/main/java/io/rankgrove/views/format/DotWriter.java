package io.rankgrove.views.format;

import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.views.text.ColorScale;
import io.rankgrove.views.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/** Writes a frame of one location for Graphviz, with nodes coloured by their value. */
final class DotWriter {
  private DotWriter() {}

  static void write(StyledFrame view, OutputStream stream) throws IOException {
    Graph graph = view.frame().graph();
    Style style = view.style();
    List<Column> columns = ColumnChoice.leading(view, true);
    double[] values = ColumnChoice.firstByNode(view.frame(), columns);
    Palette palette = new Palette(values, style.coloring(), ColorScale.REDS);
    IntFunction<String> names = NodeTexts.labels(view);
    BitSet drawn = new BitSet();
    IntPredicate reaching = Walk.reaching(graph, values, style.threshold())::get;
    Walk.over(graph, reaching, Walk.AS_STORED, style.depth(), visit -> drawn.set(visit.node()));
    String title = columns.isEmpty() ? "" : Text.printable(TreeHeader.titled(columns.get(0)));

    Writer out = Text.writer(stream);
    out.append("strict digraph {\ngraph [bgcolor=transparent];\nnode [penwidth=4, shape=oval];\n");
    out.append("edge [penwidth=2];\n\n");
    for (int id : drawn.stream().toArray()) {
      String color = Double.isNaN(values[id]) ? "gray" : palette.hex(values[id]);
      String value = Text.rounded(values[id], style.decimals());
      out.append("\"" + id + "\" [color=\"" + color + "\", label=" + quoted(names.apply(id)));
      out.append(", tooltip=" + quoted(title + ": " + value) + "];\n");
    }
    out.append('\n');
    for (int id : drawn.stream().toArray()) {
      for (int child : graph.children(id)) {
        if (drawn.get(child)) {
          out.append("\"" + id + "\" -> \"" + child + "\";\n");
        }
      }
    }
    out.append("\n}\n").flush();
  }

  /** Graphviz expands backslash escapes and HTML entities inside quotes. */
  private static String quoted(String text) {
    return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;") + '"';
  }
}
