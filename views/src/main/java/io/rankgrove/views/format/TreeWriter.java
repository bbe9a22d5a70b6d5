package io.rankgrove.views.format;

import io.rankgrove.model.Node;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.views.text.ColorScale;
import io.rankgrove.views.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Draws a frame of one location as an indented tree, a node to a line. */
final class TreeWriter {
  private static final String FAINT = "\u001b[2m";
  private static final String RESET = "\u001b[0m";
  private static final String LEFT_ONLY = " ◀ ";
  private static final String RIGHT_ONLY = " ▶ ";
  private static final String NO_VALUE = "-";
  private static final int INDENT = 3;
  private static final int LONGEST_NAME = 39;
  private static final int NAME_END = 18;

  private final Graph graph;
  private final Style style;
  private final List<Column> columns;
  private final List<double[]> values;
  private final List<DoubleFunction<String>> numbers;
  private final double[] leading;
  private final Palette palette;
  private final IntFunction<String> names;
  private final IntFunction<String> contexts;
  private final IntFunction<String> annotations;
  private final IntFunction<String> sides;
  private final StringBuilder indent = new StringBuilder();
  private final Writer out;

  private TreeWriter(StyledFrame view, Writer out) {
    GraphFrame frame = view.frame();
    this.out = out;
    graph = frame.graph();
    style = view.style();
    columns = ColumnChoice.leading(view, true);
    values = columns.stream().map(column -> ColumnChoice.byNode(frame, column)).toList();
    numbers = columns.stream().map(column -> numbersIn(column.info().unit())).toList();
    leading = ColumnChoice.firstByNode(frame, columns);
    palette = new Palette(leading, style.coloring(), ColorScale.HEAT);
    names = NodeTexts.labels(view);
    contexts = NodeTexts.column(frame, style.labels().context().orElse("file"));
    annotations =
        style.labels().annotation().map(name -> NodeTexts.column(frame, name)).orElse(id -> "");
    sides = NodeTexts.column(frame, GraphFrame.MISSING_NODE);
  }

  static void write(StyledFrame view, OutputStream stream) throws IOException {
    Writer out = Text.writer(stream);
    new TreeWriter(view, out).draw(view);
    out.flush();
  }

  private DoubleFunction<String> numbersIn(String unit) {
    double largest =
        IntStream.range(0, columns.size())
            .filter(at -> columns.get(at).info().unit().equals(unit))
            .mapToObj(values::get)
            .flatMapToDouble(Arrays::stream)
            .filter(Double::isFinite)
            .map(Math::abs)
            .max()
            .orElse(0);
    return ReadableNumbers.of(unit, largest, style);
  }

  private void draw(StyledFrame view) throws IOException {
    if (style.header()) {
      for (String line : TreeHeader.lines(view, columns)) {
        out.append("# ").append(Text.printable(line)).append('\n');
      }
    }
    Walk.over(
        graph,
        Walk.reaching(graph, leading, style.threshold())::get,
        style.heaviestFirst() ? Walk.heaviestFirst(leading) : Walk.AS_STORED,
        style.depth(),
        this::line);
    if (style.coloring().terminal() && !columns.isEmpty()) {
      legend();
    }
  }

  private void line(Walk.Visit visit) throws IOException {
    int id = visit.node();
    indent.setLength(INDENT * Math.max(0, visit.depth() - 1));
    if (visit.depth() > 0) {
      out.append(indent).append(visit.last() ? "└─ " : "├─ ");
      indent.append(visit.last() ? "   " : "│  ");
    }
    String color =
        Double.isNaN(leading[id]) ? FAINT : palette.escapeCode(palette.step(leading[id]));
    if (graph.node(id).isSampled()) {
      out.append(painted(color, TreeHeader.SAMPLED_MARK));
    }
    for (int at = 0; at < values.size(); at++) {
      double value = values.get(at)[id];
      out.append(painted(color, Double.isNaN(value) ? NO_VALUE : numbers.get(at).apply(value)))
          .append(' ');
      color = FAINT;
    }
    String annotation = annotations.apply(id);
    if (!annotation.isEmpty()) {
      out.append('[').append(Text.printable(annotation)).append("] ");
    }
    out.append(shortened(names.apply(id))).append(mark(id));
    aside(contexts.apply(id));
    aside(graph.node(id).annotations().containsKey(Node.UNATTACHED) ? "(unattached)" : "");
    aside(visit.repeated() ? "(see above)" : "");
    out.append('\n');
  }

  private void aside(String text) throws IOException {
    if (!text.isEmpty()) {
      out.append(' ').append(painted(FAINT, Text.printable(text)));
    }
  }

  private String mark(int id) {
    return switch (sides.apply(id)) {
      case "1" -> LEFT_ONLY;
      case "2" -> RIGHT_ONLY;
      default -> "";
    };
  }

  private String shortened(String name) {
    if (!style.labels().shortened() || name.codePointCount(0, name.length()) <= LONGEST_NAME) {
      return name;
    }
    return name.substring(0, name.offsetByCodePoints(0, NAME_END))
        + "..."
        + name.substring(name.offsetByCodePoints(name.length(), -NAME_END));
  }

  private void legend() throws IOException {
    out.append("\nLegend: ").append(Text.printable(TreeHeader.titled(columns.get(0)))).append('\n');
    for (int step = ColorScale.STEPS - 1; step >= 0; step--) {
      out.append(painted(palette.escapeCode(step), "█ "))
          .append(numbers.get(0).apply(palette.start(step)))
          .append(" to ")
          .append(numbers.get(0).apply(palette.start(step + 1)))
          .append('\n');
    }
  }

  private String painted(String escapeCode, String text) {
    return style.coloring().terminal() ? escapeCode + text + RESET : text;
  }
}
