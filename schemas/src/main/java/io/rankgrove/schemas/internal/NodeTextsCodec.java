package io.rankgrove.schemas.internal;

import io.rankgrove.model.Node;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** A shape's attributes or its annotations: an array of a node's position, a name and a value. */
final class NodeTextsCodec {
  /** A sampler puts this on every node. As one instance, it is compared without being read. */
  private static final Map<String, String> SAMPLED = Map.of(Node.SAMPLED, "true");

  private final AvroReader in;
  private final int size;
  private List<Map<String, String>> byNode;

  // The latest name and value, and where their bytes are.
  private Map<String, String> text = Map.of();
  private int textStart;
  private int textEnd;

  private NodeTextsCodec(AvroReader in, int size) {
    this.in = in;
    this.size = size;
    byNode = Collections.nCopies(size, Map.of());
  }

  static void write(AvroWriter out, Shape shape, Function<Node, Map<String, String>> kind) {
    record NodeText(int node, String name, String value) {}
    List<NodeText> texts = new ArrayList<>();
    for (int i = 0; i < shape.size(); i++) {
      int node = i;
      new TreeMap<>(kind.apply(shape.node(i)))
          .forEach((name, value) -> texts.add(new NodeText(node, name, value)));
    }
    out.writeList(
        texts, text -> out.writeInt(text.node).writeString(text.name).writeString(text.value));
  }

  /** The texts of each of so many nodes. */
  static List<Map<String, String>> read(AvroReader in, int size) {
    NodeTextsCodec reader = new NodeTextsCodec(in, size);
    in.forEachItem(reader::readItem);
    return reader.byNode;
  }

  private void readItem() {
    int node = in.readInt();
    if (node < 0 || node >= size) {
      throw RejectReason.BAD_SHAPE.because(
          "an attribute or annotation names node %d, but the shape has %,d; positions count from 0",
          node, size);
    }
    if (text.isEmpty()) {
      byNode = new ArrayList<>(byNode);
    }
    if (text.isEmpty() || !in.skipRepeatOf(textStart, textEnd)) {
      textStart = in.take(0);
      Map<String, String> read = Map.of(in.readString(), in.readString());
      textEnd = in.take(0);
      text = read.equals(SAMPLED) ? SAMPLED : read;
    }
    Map<String, String> earlier = byNode.get(node);
    if (earlier.isEmpty()) {
      byNode.set(node, text);
    } else {
      Map<String, String> several = earlier instanceof HashMap ? earlier : new HashMap<>(earlier);
      several.putAll(text);
      byNode.set(node, several);
    }
  }
}
