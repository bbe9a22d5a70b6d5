package io.rankgrove.views.format;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.views.format.stacks.WholeNumbers;
import io.rankgrove.views.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Writes a frame of one location as folded stacks for flame graphs. A shared node is written once,
 * under its first caller, so that the lines add up to the column's total.
 */
final class FoldedWriter {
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
    int digits = WholeNumbers.digitsFor(Arrays.stream(values).filter(value -> value > 0).toArray());
    double factor = Math.pow(10, digits);
    Arrays.setAll(values, id -> values[id] < 0 ? 0 : Math.rint(values[id] * factor));
    return column.name()
        + " ["
        + WholeNumbers.unitOf(column.info().unit(), digits)
        + "]"
        + (negative == 0 ? "" : ", with " + negative + " negative values written as zero");
  }
}
