package io.rankgrove.model.frame;

import io.rankgrove.model.Internal;
import io.rankgrove.model.Node;
import io.rankgrove.model.internal.base.Walks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Links each kept node to its nearest kept ancestors, then merges equal siblings downwards. */
@Internal
public final class GraphSquasher {
  private final Graph graph;
  private final BitSet kept;

  /** Stands above the roots, as one more node. */
  private final int top;

  private final List<List<Integer>> children = new ArrayList<>();

  /** Leads from a node towards the one that it was merged into, which has the lowest id. */
  private final int[] mergedInto;

  private final int[] lastSearch;

  private GraphSquasher(Graph graph, BitSet kept) {
    this.graph = graph;
    this.kept = kept;
    top = graph.size();
    mergedInto = IntStream.rangeClosed(0, top).toArray();
    lastSearch = new int[top];
    Arrays.fill(lastSearch, -1);
  }

  /** The squashed graph, with the new id of each kept node. */
  public static GraphBuilder.Numbered squash(Graph graph, BitSet kept) {
    GraphSquasher squasher = new GraphSquasher(graph, kept);
    for (int id = 0; id < graph.size(); id++) {
      squasher.children.add(kept.get(id) ? squasher.nearestKeptBelow(id) : List.of());
    }
    squasher.children.add(squasher.roots());
    squasher.mergeSiblings();
    return squasher.build();
  }

  private List<Integer> nearestKeptBelow(int start) {
    List<Integer> found = new ArrayList<>();
    Walks.flood(
        new int[] {start},
        id -> id == top ? graph.roots() : graph.callees(id),
        id -> {
          boolean first = lastSearch[id] != start;
          lastSearch[id] = start;
          if (first && kept.get(id)) {
            found.add(id);
          }
          return first && !kept.get(id);
        });
    return found;
  }

  /** The nodes without a kept ancestor, and a way into each cycle that those do not reach. */
  private List<Integer> roots() {
    List<Integer> entries = nearestKeptBelow(top);
    if (graph.isTree()) {
      return entries;
    }
    BitSet called = new BitSet();
    children.forEach(callees -> callees.forEach(called::set));
    Arrays.stream(graph.roots()).forEach(called::clear);
    entries.sort(Comparator.<Integer, Boolean>comparing(called::get).thenComparing(id -> id));
    boolean[] reached = new boolean[top];
    List<Integer> roots = new ArrayList<>();
    for (int entry : entries) {
      if (!called.get(entry) || !reached[entry]) {
        roots.add(entry);
        Walks.flood(
            new int[] {entry},
            id -> children.get(id).stream().mapToInt(Integer::intValue).toArray(),
            id -> {
              boolean first = !reached[id];
              reached[id] = true;
              return first;
            });
      }
    }
    return roots;
  }

  /** In ascending order a tree needs one visit per node; a shared node may be visited again. */
  private void mergeSiblings() {
    NavigableSet<Integer> pending = new TreeSet<>();
    kept.stream().filter(id -> children.get(id).size() > 1).forEach(pending::add);
    for (Integer id = top; id != null; id = pending.pollFirst()) {
      Map<Identity, Integer> seen = new HashMap<>();
      for (int child : List.copyOf(children.get(id))) {
        Integer equal = seen.putIfAbsent(Identity.of(graph, child), child);
        if (equal != null && survivor(equal) != survivor(child)) {
          pending.add(merge(survivor(equal), survivor(child)));
        }
      }
    }
  }

  private int merge(int a, int b) {
    int survivor = Math.min(a, b);
    int other = Math.max(a, b);
    mergedInto[other] = survivor;
    children.get(survivor).addAll(children.set(other, List.of()));
    return survivor;
  }

  private int survivor(int id) {
    int at = id;
    while (mergedInto[at] != at) {
      mergedInto[at] = mergedInto[mergedInto[at]];
      at = mergedInto[at];
    }
    return at;
  }

  private GraphBuilder.Numbered build() {
    GraphBuilder builder = new GraphBuilder();
    int[] survivors = kept.stream().filter(id -> survivor(id) == id).toArray();
    int[] handles = new int[top];
    @Nullable Node[] newParents = new Node[top];
    for (int id : survivors) {
      Node node = graph.isTree() ? placed(id, newParents[id]) : graph.node(id);
      handles[id] = builder.add(node);
      children.get(id).forEach(child -> newParents[child] = node);
    }
    kept.stream().forEach(id -> handles[id] = handles[survivor(id)]);
    for (int id : survivors) {
      children.get(id).forEach(child -> builder.link(handles[id], handles[child]));
    }
    children.get(top).forEach(root -> builder.markRoot(handles[root]));
    return builder.build().through(handles);
  }

  /** A key depends on the path, so a node that moved gets the key of its new place. */
  private Node placed(int id, @Nullable Node newParent) {
    Node node = graph.node(id);
    boolean stayed =
        graph.parent(id) == Graph.NO_PARENT
            || (newParent != null && newParent.hasSameKey(graph.node(graph.parent(id))));
    return stayed
        ? node
        : Node.under(newParent, node.label(), node.attributes(), node.annotations());
  }
}
