package io.rankgrove.views.format.timemory;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.Rows;
import io.rankgrove.readers.internal.timemory.Component;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The rows of a frame as the records of one component. */
final class ComponentRows {
  private final GraphFrame frame;
  private final Component component;
  private final List<PartColumns> parts;

  /**
   * One rank's records.
   *
   * @param rank or {@link Location#MERGED}
   * @param threadsByNode in pre-order; an ancestor without values has no threads
   */
  record Rank(int rank, NavigableMap<Integer, SortedMap<Integer, RecordTotals>> threadsByNode) {}

  ComponentRows(GraphFrame frame, Component component) {
    this.frame = frame;
    this.component = component;
    parts = component.parts().stream().map(part -> new PartColumns(frame, part)).toList();
  }

  GraphFrame frame() {
    return frame;
  }

  Component component() {
    return component;
  }

  boolean hasValues() {
    return parts.stream().allMatch(PartColumns::hasValues);
  }

  /** The ranks that have values, ascending. Each is built when it is asked for. */
  Iterator<Rank> ranks() {
    List<Location> locations = frame.rows().locations();
    Map<Integer, List<Integer>> byRank =
        IntStream.range(0, locations.size())
            .boxed()
            .collect(
                Collectors.groupingBy(
                    at -> locations.get(at).rank(), TreeMap::new, Collectors.toList()));
    return byRank.entrySet().stream()
        .map(rank -> read(rank.getKey(), rank.getValue()))
        .filter(rank -> !rank.threadsByNode().isEmpty())
        .iterator();
  }

  private Rank read(int rank, List<Integer> locations) {
    Rows rows = frame.rows();
    NavigableMap<Integer, SortedMap<Integer, RecordTotals>> nodes = new TreeMap<>();
    for (int location : locations) {
      for (int row = rows.start(location); row < rows.end(location); row++) {
        RecordTotals totals = new RecordTotals(component);
        for (PartColumns part : parts) {
          part.read(row, totals);
        }
        if (!totals.isAbsent()) {
          withAncestors(nodes, rows.node(row)).put(rows.locations().get(location).thread(), totals);
        }
      }
    }
    return new Rank(rank, nodes);
  }

  private SortedMap<Integer, RecordTotals> withAncestors(
      Map<Integer, SortedMap<Integer, RecordTotals>> nodes, int node) {
    for (int at = node;
        at != Graph.NO_PARENT && !nodes.containsKey(at);
        at = frame.graph().parent(at)) {
      nodes.put(at, new TreeMap<>());
    }
    return requireNonNull(nodes.get(node));
  }
}
