package io.rankgrove.model.frame;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Lays the rows of one or more sources out as one table, with a row per node and location. */
final class RowLayout {
  /** The rows from {@code start} to {@code end} of one source. */
  private record Run(int source, int start, int end) {}

  private final List<RowSource> sources;
  private final int[][] targets;
  private final BitSet nodesHere;
  private final int[] rowOfNode;
  private final int[] nodes;
  private final SortedMap<Location, List<Run>> runs = new TreeMap<>();
  private int size;

  private RowLayout(Graph graph, List<RowSource> sources) {
    this.sources = sources;
    targets = new int[sources.size()][];
    long keptRows = 0;
    for (int source = 0; source < sources.size(); source++) {
      targets[source] = new int[sources.get(source).rows().size()];
      keptRows += sources.get(source).kept().cardinality();
      collectRuns(source);
    }
    nodesHere = new BitSet(graph.size());
    rowOfNode = new int[graph.size()];
    Arrays.fill(rowOfNode, RowMapping.DROPPED);
    nodes = new int[Math.toIntExact(Math.min(keptRows, (long) runs.size() * graph.size()))];
  }

  static RowMapping map(Graph graph, RowSource source) {
    return join(graph, List.of(source)).get(0);
  }

  /** A mapping for each source. All lead to the same rows. */
  static List<RowMapping> join(Graph graph, List<RowSource> sources) {
    RowLayout layout = new RowLayout(graph, sources);
    Rows rows = layout.layOut();
    return Arrays.stream(layout.targets).map(own -> new RowMapping(rows, own)).toList();
  }

  private void collectRuns(int source) {
    RowSource from = sources.get(source);
    Rows rows = from.rows();
    for (int at = 0; at < rows.locations().size(); at++) {
      runs.computeIfAbsent(
              from.locations().apply(rows.locations().get(at)), unused -> new ArrayList<>())
          .add(new Run(source, rows.start(at), rows.end(at)));
    }
  }

  private Rows layOut() {
    List<Location> locations = new ArrayList<>();
    IntStream.Builder starts = IntStream.builder().add(0);
    runs.forEach(
        (location, here) -> {
          int start = size;
          here.forEach(run -> findNodes(run, start));
          if (!nodesHere.isEmpty()) {
            addRows();
            here.forEach(this::pointAtRows);
            locations.add(location);
            starts.add(size);
          }
        });
    return new Rows(
        locations,
        starts.build().toArray(),
        size == nodes.length ? nodes : Arrays.copyOf(nodes, size));
  }

  /** Leaves each row's new node in its target, for {@link #pointAtRows} to replace. */
  private void findNodes(Run run, int firstRow) {
    RowSource source = sources.get(run.source());
    Rows rows = source.rows();
    BitSet kept = source.kept();
    int[] newIds = source.nodes();
    int[] own = targets[run.source()];
    for (int row = run.start(); row < run.end(); row++) {
      int node = kept.get(row) ? newIds[rows.node(row)] : RowMapping.DROPPED;
      own[row] = node;
      if (node != RowMapping.DROPPED && rowOfNode[node] < firstRow) {
        rowOfNode[node] = firstRow;
        nodesHere.set(node);
      }
    }
  }

  private void addRows() {
    for (int node = nodesHere.nextSetBit(0); node >= 0; node = nodesHere.nextSetBit(node + 1)) {
      rowOfNode[node] = size;
      nodes[size++] = node;
    }
    nodesHere.clear();
  }

  private void pointAtRows(Run run) {
    int[] own = targets[run.source()];
    for (int row = run.start(); row < run.end(); row++) {
      if (own[row] != RowMapping.DROPPED) {
        own[row] = rowOfNode[own[row]];
      }
    }
  }
}
