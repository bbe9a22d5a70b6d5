package io.rankgrove.views.format;

import io.rankgrove.model.Node;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.views.text.Text;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The columns of text that a frame has through its nodes. */
final class NodeTexts {
  private NodeTexts() {}

  /** A node's attributes and annotations, sorted, without its name. */
  static SortedMap<String, String> of(Node node) {
    SortedMap<String, String> texts = new TreeMap<>(node.annotations());
    texts.putAll(node.attributes());
    texts.remove(Node.NAME);
    return texts;
  }

  /** The sorted names of every node's texts. */
  static SortedSet<String> names(Graph graph) {
    SortedSet<String> names = graph.textKeys();
    names.remove(Node.NAME);
    return names;
  }

  /** The ids of the nodes whose time comes from samples. */
  static IntStream sampled(Graph graph) {
    return IntStream.range(0, graph.size()).filter(id -> graph.node(id).isSampled());
  }

  /** Empty if the node has no such text. */
  static String get(Graph graph, int id, String name) {
    return Objects.requireNonNullElse(graph.text(id, name), "");
  }

  /** Refuses a name that neither a text nor a column of numbers has, listing those there are. */
  static void check(GraphFrame frame, String name) {
    boolean known =
        name.equals(Node.NAME)
            || frame.resolveColumn(name).isPresent()
            || frame.graph().textKeys().contains(name);
    if (!known) {
      throw frame.unknownColumn(name, frame.graph().textKeys());
    }
  }

  /** Any column as text by node id, for a frame of one location; empty where there is none. */
  static IntFunction<String> column(GraphFrame frame, String name) {
    Optional<Column> numbers = frame.resolveColumn(name);
    if (numbers.isEmpty()) {
      return id -> get(frame.graph(), id, name);
    }
    double[] values = ColumnChoice.byNode(frame, numbers.get());
    return id -> Double.isNaN(values[id]) ? "" : Text.exact(values[id]);
  }

  /** What to call each node: its entry in the chosen column, or else its name. */
  static IntFunction<String> labels(StyledFrame view) {
    IntFunction<String> chosen = column(view.frame(), view.style().labels().name());
    return id -> {
      String label = chosen.apply(id);
      return Text.printable(label.isEmpty() ? view.frame().graph().node(id).name() : label);
    };
  }
}
