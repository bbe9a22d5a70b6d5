package io.rankgrove.readers.internal.hatchet;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.rankgrove.model.Node;
import io.rankgrove.model.frame.Location;
import io.rankgrove.readers.internal.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads nested nodes, whose fields may come in any order, with a stack of its own. */
final class LiteralParser {
  private static final String ID = "_hatchet_nid";
  private static final long NO_ID = -1;

  /** One mention of a node. A shared node has several, with one id. */
  private static final class Mention {
    final @Nullable Mention parent;
    final int row;
    Vertex vertex = new Vertex();
    long id = NO_ID;

    Mention(@Nullable Mention parent, int row) {
      this.parent = parent;
      this.row = row;
    }
  }

  /** The frame takes part because graphs that were joined by hand repeat each other's ids. */
  private record Identity(long id, Map<String, String> frame) {}

  private final JsonParser parser;
  private final RowTable table;
  private final List<Mention> mentions = new ArrayList<>();

  LiteralParser(JsonParser parser, RowTable table) {
    this.parser = parser;
    this.table = table;
  }

  List<Vertex> roots() throws IOException {
    Json.expectList(parser, "a literal graph");
    Mention owner = null;
    while (true) {
      Mention node = Json.nextItem(parser) ? start(owner) : owner;
      if (node == null) {
        return link();
      }
      owner = readUpToChildren(node) ? node : node.parent;
    }
  }

  private Mention start(@Nullable Mention parent) throws IOException {
    Json.expectObject(parser, "a node");
    Mention node = new Mention(parent, table.addRow());
    mentions.add(node);
    return node;
  }

  /** Reads on until the node's list of children opens, or else to its end and returns false. */
  private boolean readUpToChildren(Mention node) throws IOException {
    while (Json.nextField(parser)) {
      switch (parser.hasToken(JsonToken.VALUE_NULL) ? "" : parser.currentName()) {
        case "frame" -> Vertex.readTexts(parser, "a frame", node.vertex.frame);
        case "attributes" -> Vertex.readTexts(parser, "'attributes'", node.vertex.texts);
        case "name" -> table.readCell(parser, node.row, node.vertex.texts);
        case "metrics" -> readMetrics(node);
        case "children" -> {
          Json.expectList(parser, "'children'");
          return true;
        }
        default -> parser.skipChildren();
      }
    }
    if (!node.vertex.frame.containsKey(Node.NAME) && !node.vertex.texts.containsKey(Node.NAME)) {
      throw Json.problem(parser, "the node that ends here has no name; give its frame one");
    }
    return false;
  }

  private void readMetrics(Mention node) throws IOException {
    Json.expectObject(parser, "'metrics'");
    while (Json.nextField(parser)) {
      if (parser.currentName().equals(ID) && parser.currentToken().isNumeric()) {
        node.id = parser.getLongValue();
      } else {
        table.readCell(parser, node.row, node.vertex.texts);
      }
    }
  }

  /** A shared node has the values of its first mention and the parents and children of all. */
  private List<Vertex> link() {
    List<Vertex> roots = new ArrayList<>();
    Map<Identity, Vertex> shared = new HashMap<>();
    for (Mention node : mentions) {
      Vertex first =
          node.id == NO_ID
              ? null
              : shared.putIfAbsent(new Identity(node.id, node.vertex.frame), node.vertex);
      if (first == null) {
        table.setKey(node.row, new RowTable.Key(node.vertex, new Location(0, 0)));
      } else {
        node.vertex = first;
      }
      (node.parent == null ? roots : node.parent.vertex.children).add(node.vertex);
    }
    return roots;
  }
}
