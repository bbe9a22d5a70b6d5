package io.rankgrove.model.frame;

import io.rankgrove.model.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Small frames written as text, and frames read back as text. */
public final class Frames {
  public static final Metric TIME = Metric.exclusive("time", "sec");

  private Frames() {}

  /** From {@code main=1 main/solve=2,-,NaN}: a path, then a time per rank, {@code -} for no row. */
  public static GraphFrame tree(String text) {
    return tree(TIME, text);
  }

  public static GraphFrame tree(Metric metric, String text) {
    FrameBuilder builder = new FrameBuilder().metric(metric);
    Map<String, Integer> handles = new HashMap<>();
    for (String entry : text.split(" ", -1)) {
      String path = entry.substring(0, entry.indexOf('='));
      int slash = path.lastIndexOf('/');
      int parent = slash < 0 ? Graph.NO_PARENT : handles.get(path.substring(0, slash));
      handles.put(path, builder.add(parent, path.substring(slash + 1)));
      addRows(builder, metric, handles.get(path), entry);
    }
    return builder.build();
  }

  /** From {@code a=1 b=2} and {@code a>b b>a}. The first node is a root. */
  public static GraphFrame graph(String nodes, String links) {
    FrameBuilder builder = new FrameBuilder().metric(TIME);
    Map<String, Integer> handles = new HashMap<>();
    for (String entry : nodes.split(" ", -1)) {
      String name = entry.substring(0, entry.indexOf('='));
      handles.put(name, builder.add(Graph.NO_PARENT, name));
      addRows(builder, TIME, handles.get(name), entry);
    }
    for (String link : links.split(" ", -1)) {
      String[] ends = link.split(">", -1);
      builder.link(handles.get(ends[0]), handles.get(ends[1]));
    }
    return builder.link(Graph.NO_PARENT, 0).build();
  }

  /** A column in the notation of {@link #tree}; by name alone if the graph is no tree. */
  public static String show(GraphFrame frame, String column) {
    Graph graph = frame.graph();
    List<Location> locations = frame.rows().locations();
    String[][] cells = new String[graph.size()][locations.size()];
    Arrays.stream(cells).forEach(row -> Arrays.fill(row, "-"));
    frame.forEachRow(
        row ->
            cells[row.nodeId()][locations.indexOf(row.location())] =
                Float.toString((float) row.value(column)).replaceAll("\\.0$", ""));
    return IntStream.range(0, graph.size())
        .mapToObj(
            id ->
                (graph.isTree() ? String.join("/", graph.path(id)) : graph.node(id).name())
                    + "="
                    + String.join(",", cells[id]))
        .collect(Collectors.joining(" "));
  }

  /** The roots as {@code >a}, then the links as {@code a>b}. */
  public static String links(GraphFrame frame) {
    Graph graph = frame.graph();
    List<String> links = new ArrayList<>();
    Arrays.stream(graph.roots()).forEach(root -> links.add(">" + graph.node(root).name()));
    for (int id = 0; id < graph.size(); id++) {
      for (int child : graph.children(id)) {
        links.add(graph.node(id).name() + ">" + graph.node(child).name());
      }
    }
    return String.join(" ", links);
  }

  /**
   * A forest with repeated names, or a graph with shared nodes and cycles; some rows are absent.
   */
  public static GraphFrame random(Random random, int size, boolean tree) {
    FrameBuilder builder = new FrameBuilder().metric(TIME);
    for (int node = 0; node < size; node++) {
      builder.add(random.nextInt(node + 1) - 1, String.valueOf((char) ('a' + random.nextInt(3))));
      for (int rank = 0; rank < 3; rank++) {
        if (node == 0 || random.nextInt(4) > 0) {
          builder.row(node, new Location(rank, 0)).set("time", random.nextInt(10));
        }
      }
    }
    for (int extra = 0; !tree && extra < 1 + size / 3; extra++) {
      builder.link(random.nextInt(size), random.nextInt(size));
    }
    return builder.build();
  }

  private static void addRows(FrameBuilder builder, Metric metric, int node, String entry) {
    String[] values = entry.substring(entry.indexOf('=') + 1).split(",", -1);
    for (int rank = 0; rank < values.length; rank++) {
      if (!values[rank].equals("-")) {
        builder
            .row(node, new Location(values.length == 1 ? Location.MERGED : rank, Location.MERGED))
            .set(metric.name(), Double.parseDouble(values[rank]));
      }
    }
  }
}
