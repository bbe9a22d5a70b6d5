package io.rankgrove.model.frame;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Lays the rows of one or more sources out as one table, with a row per node and location.
 *
 * <p>Most ranks run the same tree. Work done for one location is therefore reused for the next
 * whenever that has the same nodes, which leaves little to do per row.
 */
final class RowLayout {
  /** The kept rows of a location, counted from its first, and their new nodes. */
  private static final class Pattern {
    final int[] rows;
    final int[] nodes;

    /** Where the rows go within the location last laid out. */
    int[] places = {};

    Pattern(int[] rows, int[] nodes) {
      this.rows = rows;
      this.nodes = nodes;
    }
  }

  /** One location of one source. */
  private record Run(int source, int start, Pattern pattern) {}

  private final SortedMap<Location, List<Run>> runs = new TreeMap<>();
  private final List<List<RowMapping.Block>> blocks = new ArrayList<>();
  private final BitSet nodesHere;
  private final int[] placeOfNode;
  private List<Pattern> lastPatterns = List.of();
  private int[] lastNodes = {};

  private RowLayout(Graph graph) {
    nodesHere = new BitSet(graph.size());
    placeOfNode = new int[graph.size()];
  }

  static RowMapping map(Graph graph, RowSource source) {
    return join(graph, List.of(source)).get(0);
  }

  /** A mapping for each source. All lead to the same rows. */
  static List<RowMapping> join(Graph graph, List<RowSource> sources) {
    RowLayout layout = new RowLayout(graph);
    sources.forEach(layout::collectRuns);
    Rows rows = layout.layOut();
    return layout.blocks.stream().map(own -> new RowMapping(rows, own)).toList();
  }

  private void collectRuns(RowSource source) {
    Rows rows = source.rows();
    BitSet lastKept = null;
    Pattern pattern = null;
    for (int at = 0; at < rows.locations().size(); at++) {
      BitSet kept = source.kept().get(rows.start(at), rows.end(at));
      if (pattern == null || !rows.repeats(at) || !kept.equals(lastKept)) {
        pattern = patternOf(source, rows.start(at), kept);
      }
      lastKept = kept;
      if (!kept.isEmpty()) {
        Location target = source.locations().apply(rows.locations().get(at));
        runs.computeIfAbsent(target, unused -> new ArrayList<>())
            .add(new Run(blocks.size(), rows.start(at), pattern));
      }
    }
    blocks.add(new ArrayList<>());
  }

  private static Pattern patternOf(RowSource source, int start, BitSet kept) {
    int[] rows = Bits.positions(kept);
    int[] nodes = new int[rows.length];
    for (int i = 0; i < rows.length; i++) {
      nodes[i] = source.nodes()[source.rows().node(start + rows[i])];
    }
    return new Pattern(rows, nodes);
  }

  private Rows layOut() {
    int[] starts = new int[runs.size() + 1];
    List<int[]> nodesByLocation = new ArrayList<>();
    for (List<Run> here : runs.values()) {
      int start = starts[nodesByLocation.size()];
      List<Pattern> patterns = here.stream().map(Run::pattern).distinct().toList();
      if (!patterns.equals(lastPatterns)) {
        place(patterns);
      }
      for (Run run : here) {
        Pattern pattern = run.pattern();
        blocks
            .get(run.source())
            .add(new RowMapping.Block(run.start(), pattern.rows, start, pattern.places));
      }
      nodesByLocation.add(lastNodes);
      starts[nodesByLocation.size()] = Math.addExact(start, lastNodes.length);
    }
    int[] nodes = new int[starts[runs.size()]];
    for (int at = 0; at < runs.size(); at++) {
      int[] own = nodesByLocation.get(at);
      System.arraycopy(own, 0, nodes, starts[at], own.length);
    }
    return new Rows(List.copyOf(runs.keySet()), starts, nodes);
  }

  private void place(List<Pattern> patterns) {
    nodesHere.clear();
    for (Pattern pattern : patterns) {
      for (int node : pattern.nodes) {
        nodesHere.set(node);
      }
    }
    lastPatterns = patterns;
    lastNodes = Bits.positions(nodesHere);
    for (int place = 0; place < lastNodes.length; place++) {
      placeOfNode[lastNodes[place]] = place;
    }
    for (Pattern pattern : patterns) {
      int[] places = new int[pattern.nodes.length];
      for (int i = 0; i < places.length; i++) {
        places[i] = placeOfNode[pattern.nodes[i]];
      }
      pattern.places = places;
    }
  }
}
