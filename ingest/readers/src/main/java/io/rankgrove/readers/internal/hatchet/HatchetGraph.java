package io.rankgrove.readers.internal.hatchet;

import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The nodes of a file by id. Rows and parents may name a node before the file describes it. */
final class HatchetGraph {
  private final SortedMap<Long, Vertex> vertices = new TreeMap<>();
  private final Set<Vertex> described = new HashSet<>();
  private final Set<Vertex> called = new HashSet<>();

  /** The node whose id the parser is on. */
  Vertex named(JsonParser parser) throws IOException {
    return named(parser, parser.getText());
  }

  /** The node of this id, which gets its frame if it has none yet. */
  Vertex describe(long id, Map<String, String> frame) {
    Vertex vertex = vertices.computeIfAbsent(id, unused -> new Vertex());
    if (described.add(vertex)) {
      vertex.frame.putAll(frame);
    }
    return vertex;
  }

  /** Links a node to another, unless that one is not described. */
  void linkIfDescribed(Vertex caller, long id) {
    Vertex callee = vertices.get(id);
    if (callee != null) {
      caller.children.add(callee);
      called.add(callee);
    }
  }

  /** Reads the list of maps. A node that several roots reach is in the map of each. */
  void read(JsonParser parser) throws IOException {
    Json.expectList(parser, "'graph'");
    while (Json.nextItem(parser)) {
      Json.expectObject(parser, "an entry of 'graph'");
      while (Json.nextField(parser)) {
        readNode(parser, named(parser, parser.currentName()));
      }
    }
  }

  /** The nodes without callers, plus the lowest id of each cycle that they do not reach. */
  List<Vertex> roots() {
    vertices.forEach(
        (id, vertex) -> {
          if (!described.contains(vertex)) {
            throw new BadInputException(
                "node " + id + " is referred to, but 'graph' has no data for it");
          }
        });
    List<Vertex> roots = new ArrayList<>(vertices.values());
    roots.removeIf(called::contains);
    Set<Vertex> reached = VertexShape.reach(roots, new HashSet<>());
    for (Vertex vertex : vertices.values()) {
      if (!reached.contains(vertex)) {
        roots.add(vertex);
        VertexShape.reach(List.of(vertex), reached);
      }
    }
    return roots;
  }

  private void readNode(JsonParser parser, Vertex vertex) throws IOException {
    Json.expectObject(parser, "a node");
    while (Json.nextField(parser)) {
      switch (parser.currentName()) {
        case "data" -> {
          Vertex.readTexts(parser, "a node's data", vertex.frame);
          described.add(vertex);
        }
        case "children" -> called.addAll(readCallees(parser, vertex));
        case "called_roots" -> readCallees(parser, vertex);
        default -> parser.skipChildren();
      }
    }
  }

  private List<Vertex> readCallees(JsonParser parser, Vertex caller) throws IOException {
    List<Vertex> callees = new ArrayList<>();
    Json.forEachItem(parser, "a node's children", () -> callees.add(named(parser)));
    caller.children.addAll(callees);
    return callees;
  }

  private Vertex named(JsonParser parser, String id) throws IOException {
    try {
      // pandas turns a column of whole numbers into floats when it gains a gap.
      String digits = id.endsWith(".0") ? id.substring(0, id.length() - 2) : id;
      return vertices.computeIfAbsent(Long.parseLong(digits), unused -> new Vertex());
    } catch (NumberFormatException e) {
      throw Json.problem(parser, "a node's id must be a whole number, not '%.40s'".formatted(id));
    }
  }
}
