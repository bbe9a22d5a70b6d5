package io.rankgrove.readers.internal.hatchet;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Node;
import io.rankgrove.model.frame.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The nodes that the rows of a JSON frame name: by id if they have one, and else by path.
 *
 * <p>Release 0.1 gave no ids to siblings of one name. They are told apart by their texts and their
 * turn, and a row lies under the latest row of its parent's path, since a location's rows are in
 * pre-order.
 */
final class FrameJsonNodes {
  /** The keys of the texts that play no part in a node's identity. */
  final Set<String> annotationKeys = new HashSet<>(Set.of(Node.UNATTACHED));

  /** The labels of nodes that are shown under another name. */
  final Map<Vertex, String> labels = new HashMap<>();

  /** By ascending id. Where rows have no ids, their paths imply these nodes. */
  final List<String> namesWithoutRows = new ArrayList<>();

  private final Limits limits;
  private final Vertex top = new Vertex();
  private final SortedMap<Integer, Vertex> byId = new TreeMap<>();
  private final Map<Siblings, List<Vertex>> byName = new HashMap<>();
  private final Map<Siblings, List<Vertex>> byTexts = new HashMap<>();
  private final Map<Vertex, Map<String, String>> described = new HashMap<>();
  private final Map<Location, Walk> walks = new HashMap<>();

  private record Siblings(Vertex parent, String name, Map<String, String> texts) {}

  /** One location's latest path, and how many rows it has had of equal siblings. */
  private record Walk(List<Vertex> path, Map<Siblings, Integer> turns) {}

  FrameJsonNodes(Limits limits) {
    this.limits = limits;
  }

  Vertex atPath(List<String> names, Map<String, String> texts, Location location) {
    limits.check(Limit.DEPTH, names.size(), "the depth of the tree");
    Walk walk =
        walks.computeIfAbsent(location, key -> new Walk(new ArrayList<>(), new HashMap<>()));
    List<Vertex> path = walk.path;
    int last = names.size() - 1;
    int kept = 0;
    while (kept < Math.min(last, path.size()) && path.get(kept).label().equals(names.get(kept))) {
      kept++;
    }
    path.subList(kept, path.size()).clear();
    for (int depth = kept; depth <= last; depth++) {
      Vertex parent = depth == 0 ? top : path.get(depth - 1);
      path.add(
          depth < last
              ? ancestor(parent, names.get(depth), names.get(depth + 1))
              : owner(new Siblings(parent, names.get(depth), texts), walk));
    }
    return path.get(last);
  }

  Vertex withId(int id, String name, Map<String, String> texts) {
    Vertex vertex = vertex(id);
    vertex.frame.put(Node.NAME, name);
    described.putIfAbsent(vertex, texts);
    return vertex;
  }

  void addRoot(int id) {
    top.children.add(vertex(id));
  }

  void link(int caller, int callee) {
    vertex(caller).children.add(vertex(callee));
  }

  /** Call it once, after the whole file is read. */
  List<Vertex> roots() {
    Set<Vertex> reached = VertexShape.reach(top.children, new HashSet<>());
    Iterator<String> names = namesWithoutRows.iterator();
    byId.forEach(
        (id, vertex) -> {
          if (!reached.contains(vertex)) {
            throw new BadInputException("'root_ids' and 'edge_ids' do not lead to node " + id);
          }
          if (!described.containsKey(vertex)) {
            if (!names.hasNext()) {
              throw new BadInputException(
                  "node " + id + " has no row, and is not among 'nodes_without_rows'");
            }
            vertex.frame.put(Node.NAME, names.next());
          }
        });
    described.forEach(
        (vertex, texts) ->
            texts.forEach(
                (key, text) ->
                    (annotationKeys.contains(key) ? vertex.texts : vertex.frame)
                        .putIfAbsent(key, text)));
    labels.forEach(
        (vertex, label) -> vertex.texts.put(Node.NAME, vertex.frame.put(Node.NAME, label)));
    return top.children;
  }

  private Vertex vertex(int id) {
    limits.check(Limit.NODES, byId.size(), "the node count, at least,");
    return byId.computeIfAbsent(id, unused -> new Vertex());
  }

  /** One that has no row at this location: of several, that which has the next name below it. */
  private Vertex ancestor(Vertex parent, String name, String next) {
    List<Vertex> known = namesakes(parent, name);
    return known.stream()
        .filter(vertex -> byName.containsKey(new Siblings(vertex, next, Map.of())))
        .findFirst()
        .orElseGet(() -> known.isEmpty() ? addChild(parent, name) : known.get(0));
  }

  private Vertex owner(Siblings equal, Walk walk) {
    List<Vertex> known = byTexts.computeIfAbsent(equal, unused -> new ArrayList<>(1));
    int turn = walk.turns.merge(equal, 1, Integer::sum) - 1;
    if (turn == known.size()) {
      List<Vertex> named = namesakes(equal.parent, equal.name);
      boolean isImplied = !named.isEmpty() && !described.containsKey(named.get(0));
      Vertex vertex = isImplied ? named.get(0) : addChild(equal.parent, equal.name);
      described.put(vertex, equal.texts);
      known.add(vertex);
    }
    return known.get(turn);
  }

  private List<Vertex> namesakes(Vertex parent, String name) {
    return byName.computeIfAbsent(new Siblings(parent, name, Map.of()), key -> new ArrayList<>(1));
  }

  private Vertex addChild(Vertex parent, String name) {
    limits.check(Limit.NODES, byName.size(), "the node count, at least,");
    Vertex child = new Vertex();
    child.frame.put(Node.NAME, name);
    parent.children.add(child);
    namesakes(parent, name).add(child);
    return child;
  }
}
