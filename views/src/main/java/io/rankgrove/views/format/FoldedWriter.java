package io.rankgrove.views.format;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.internal.tree.Units;
import io.rankgrove.views.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Writes a frame of one location as folded stacks for flame graphs. A shared node is written once,
 * under its first caller, so that the lines add up to the column's total.
 */
final class FoldedWriter {
  /** A total that is scaled to this has six digits left for a path with a thousandth of it. */
  private static final double FINE_TOTAL = 1e9;

  private static final int MOST_SCALE_DIGITS = 18;

  private FoldedWriter() {}

  static void write(StyledFrame view, OutputStream stream) throws IOException {
    Graph graph = view.frame().graph();
    List<Column> columns = ColumnChoice.leading(view, false);
    double[] values = ColumnChoice.firstByNode(view.frame(), columns);
    if (Arrays.stream(values).anyMatch(Double::isInfinite)) {
      throw new BadInputException(
          Message.of(
              "folded stacks cannot hold infinite values; leave them out with %s",
              Message.option("where")));
    }
    IntFunction<String> names = NodeTexts.labels(view);
    Writer out = Text.writer(stream);
    if (view.style().wholeNumbers() && !columns.isEmpty()) {
      out.append("# ").append(Text.printable(makeWhole(columns.get(0), values))).append('\n');
    }
    BitSet written = nodesWithALine(graph, values);
    StringBuilder stack = new StringBuilder();
    int[] stackLengths = new int[graph.size()];
    for (int id = 0; id < graph.size(); id++) {
      boolean root = graph.parent(id) == Graph.NO_PARENT;
      stack.setLength(root ? 0 : stackLengths[graph.parent(id)]);
      stack.append(root ? "" : ";").append(names.apply(id).replace(';', ':'));
      stackLengths[id] = stack.length();
      if (written.get(id)) {
        out.append(stack).append(' ').append(Text.exact(values[id])).append('\n');
      }
    }
    out.flush();
  }

  /** A zero needs no line if the node's name is in that of a callee. */
  static BitSet nodesWithALine(Graph graph, double[] values) {
    BitSet written = new BitSet();
    BitSet named = new BitSet();
    for (int id = graph.size() - 1; id >= 0; id--) {
      written.set(id, !Double.isNaN(values[id]) && (values[id] != 0 || !named.get(id)));
      if ((written.get(id) || named.get(id)) && graph.parent(id) != Graph.NO_PARENT) {
        named.set(graph.parent(id));
      }
    }
    return written;
  }

  /**
   * Scales and rounds the values, and says to what. That must not end in a number, or importers
   * would take it for a stack.
   */
  private static String makeWhole(Column column, double[] values) {
    long negative = Arrays.stream(values).filter(value -> value < 0).count();
    double[] positive = Arrays.stream(values).filter(value -> value > 0).toArray();
    double total = Arrays.stream(positive).sum();
    int digits = 0;
    while (digits < MOST_SCALE_DIGITS
        && total * Math.pow(10, digits) < FINE_TOTAL
        && !areWhole(positive, digits)) {
      digits += 3;
    }
    double factor = Math.pow(10, digits);
    Arrays.setAll(values, id -> values[id] < 0 ? 0 : Math.rint(values[id] * factor));
    return column.name()
        + " ["
        + unitOf(column.info().unit(), digits)
        + "]"
        + (negative == 0 ? "" : ", with " + negative + " negative values written as zero");
  }

  private static boolean areWhole(double[] values, int digits) {
    return Arrays.stream(values)
        .allMatch(value -> BigDecimal.valueOf(value).stripTrailingZeros().scale() <= digits);
  }

  private static String unitOf(String unit, int digits) {
    if (digits == 0 && !unit.isBlank()) {
      return unit;
    }
    double factor = Math.pow(10, digits);
    return Stream.of("ms", "us", "ns", "ps", "MB", "kB", "B")
        .filter(
            to -> !unit.isBlank() && Math.abs(Units.factor(unit, to).orElse(0) / factor - 1) < 1e-9)
        .findFirst()
        .orElse((BigDecimal.ONE.movePointLeft(digits).toPlainString() + " " + unit).strip());
  }
}
