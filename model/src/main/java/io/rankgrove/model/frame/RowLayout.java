package io.rankgrove.model.frame;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Lays the rows of one or more sources out as one table, with a row per node and location.
 *
 * <p>Most ranks run the same tree. Work done for one location is therefore reused for the next
 * whenever that has the same nodes, which leaves little to do per row.
 */
final class RowLayout {
  /** A location of one source, from its first row on. */
  private record Run(int start, RowPattern pattern) {}

  private final Graph graph;
  private final SortedMap<Location, List<Run>> runs = new TreeMap<>();

  private RowLayout(Graph graph) {
    this.graph = graph;
  }

  static RowMapping map(Graph graph, RowSource source) {
    return join(graph, List.of(source)).get(0);
  }

  /** A mapping for each source. All lead to the same rows. */
  static List<RowMapping> join(Graph graph, List<RowSource> sources) {
    RowLayout layout = new RowLayout(graph);
    IntStream.range(0, sources.size()).forEach(side -> layout.collect(side, sources.get(side)));
    Rows rows = layout.layOut();
    return IntStream.range(0, sources.size()).mapToObj(side -> layout.mapping(side, rows)).toList();
  }

  private void collect(int side, RowSource source) {
    Rows rows = source.rows();
    RowPattern pattern = null;
    for (int at = 0; at < rows.locations().size(); at++) {
      long[] kept = source.kept().get(rows.start(at), rows.end(at)).toLongArray();
      if (pattern == null || !rows.repeats(at) || !pattern.keeps(kept)) {
        pattern = new RowPattern(side, source, rows.start(at), kept);
      }
      if (pattern.size > 0) {
        Location target = source.locations().apply(rows.locations().get(at));
        runs.computeIfAbsent(target, unused -> new ArrayList<>())
            .add(new Run(rows.start(at), pattern));
      }
    }
  }

  private Rows layOut() {
    List<List<RowPattern>> patterns =
        runs.values().stream()
            .map(here -> here.stream().map(Run::pattern).distinct().toList())
            .toList();
    int[] starts = new int[patterns.size() + 1];
    int[] nodes = new int[Math.toIntExact(patterns.stream().mapToLong(this::mostRows).sum())];
    long[] nodesHere = new long[Bits.words(graph.size())];
    for (int at = 0; at < patterns.size(); at++) {
      if (at == 0 || !patterns.get(at).equals(patterns.get(at - 1))) {
        Arrays.fill(nodesHere, 0);
        patterns.get(at).forEach(pattern -> pattern.markNewNodes(nodesHere));
      }
      starts[at + 1] = Bits.writePositions(nodesHere, nodes, starts[at]);
    }
    int size = starts[patterns.size()];
    return new Rows(
        List.copyOf(runs.keySet()),
        starts,
        size == nodes.length ? nodes : Arrays.copyOf(nodes, size));
  }

  /** There are fewer if rows merge. */
  private long mostRows(List<RowPattern> patterns) {
    return Math.min(graph.size(), patterns.stream().mapToLong(pattern -> pattern.size).sum());
  }

  private RowMapping mapping(int side, Rows rows) {
    List<RowMapping.Block> blocks = new ArrayList<>();
    int target = 0;
    int layout = 0;
    for (List<Run> here : runs.values()) {
      layout = rows.repeats(target) ? layout : target;
      for (Run run : here) {
        if (run.pattern().side == side) {
          blocks.add(new RowMapping.Block(run.start(), run.pattern(), rows.start(target), layout));
        }
      }
      target++;
    }
    return new RowMapping(rows, graph.size(), blocks);
  }
}
