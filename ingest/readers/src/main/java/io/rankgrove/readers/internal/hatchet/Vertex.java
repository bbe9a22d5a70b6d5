package io.rankgrove.readers.internal.hatchet;

import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.model.Node;
import io.rankgrove.readers.internal.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A node as a file describes it, filled in while the file is read. Equal only to itself. */
final class Vertex {
  final Map<String, String> frame = new HashMap<>();
  final Map<String, String> texts = new HashMap<>();
  final List<Vertex> children = new ArrayList<>(0);

  /** The frame's name. Loops and statements have none, and go by the table's. */
  String label() {
    return frame.getOrDefault(Node.NAME, texts.getOrDefault(Node.NAME, ""));
  }

  /** The rest of the frame. Hatchet writes an absent type as "None". */
  Map<String, String> attributes() {
    Map<String, String> attributes = new HashMap<>(frame);
    attributes.remove(Node.NAME);
    attributes.remove("type", "None");
    return attributes;
  }

  Map<String, String> annotations() {
    Map<String, String> annotations = new HashMap<>(texts);
    annotations.remove(Node.NAME, label());
    annotations.entrySet().removeAll(frame.entrySet());
    return annotations;
  }

  /** Reads the parser's current object as text by key, skipping nulls, lists and objects. */
  static void readTexts(JsonParser parser, String what, Map<String, String> into)
      throws IOException {
    Json.expectObject(parser, what);
    while (Json.nextField(parser)) {
      String text = parser.getValueAsString();
      if (text != null) {
        into.put(parser.currentName(), text);
      }
      parser.skipChildren();
    }
  }
}
