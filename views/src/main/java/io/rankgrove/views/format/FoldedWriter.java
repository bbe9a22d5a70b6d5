package io.rankgrove.views.format;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.views.text.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * Writes a frame of one location as folded stacks for flame graphs. A shared node is written once,
 * under its first caller, so that the lines add up to the column's total.
 */
final class FoldedWriter {
  private FoldedWriter() {}

  static void write(StyledFrame view, OutputStream stream) throws IOException {
    Graph graph = view.frame().graph();
    double[] values = ColumnChoice.firstByNode(view.frame(), ColumnChoice.leading(view, false));
    if (Arrays.stream(values).anyMatch(Double::isInfinite)) {
      throw new BadInputException(
          Message.of(
              "folded stacks cannot hold infinite values; leave them out with %s",
              Message.option("where")));
    }
    IntFunction<String> names = NodeTexts.labels(view);
    Writer out = Text.writer(stream);
    StringBuilder stack = new StringBuilder();
    int[] stackLengths = new int[graph.size()];
    for (int id = 0; id < graph.size(); id++) {
      boolean root = graph.parent(id) == Graph.NO_PARENT;
      stack.setLength(root ? 0 : stackLengths[graph.parent(id)]);
      stack.append(root ? "" : ";").append(names.apply(id).replace(';', ':'));
      stackLengths[id] = stack.length();
      if (!Double.isNaN(values[id])) {
        out.append(stack).append(' ').append(Text.exact(values[id])).append('\n');
      }
    }
    out.flush();
  }
}
