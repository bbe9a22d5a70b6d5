package io.rankgrove.schemas.internal;

import io.rankgrove.model.Node;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.Shape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** A shape's attributes or its annotations: an array of a node's position, a name and a value. */
final class NodeTextsCodec {
  /** A sampler puts this on every node. As one instance, it is compared without being read. */
  private static final Map<String, String> SAMPLED = Map.of(Node.SAMPLED, "true");

  private static final int LEAST_ITEM_BYTES = 3;
  private static final int[] NO_ITEMS = {};

  private final byte[] bytes;
  private final int size;

  /** Items count from 1. By node, its last item; by item, the one before it of the same node. */
  private int[] lastItems = NO_ITEMS;

  private int[] earlierItems = NO_ITEMS;

  // Where each item's name and value are.
  private int[] starts = NO_ITEMS;
  private int[] ends = NO_ITEMS;
  private int items;

  private int decodedItem;
  private Map<String, String> decoded = Map.of();

  /** Passes over the array. Its texts are decoded only for the nodes that are asked for. */
  NodeTextsCodec(AvroReader in, int size) {
    this.size = size;
    bytes = in.array();
    for (int count; (count = in.readBlockCount(LEAST_ITEM_BYTES)) > 0; ) {
      reserve(items + count + 1);
      for (int end = items + count; items < end; ) {
        skipItem(in, ++items);
      }
    }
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

  /** Of two texts with one name, the later counts. */
  Map<String, String> of(int node) {
    int last = items == 0 ? 0 : lastItems[node];
    if (last == 0 || earlierItems[last] == 0) {
      return last == 0 ? Map.of() : decode(last);
    }
    Map<String, String> several = new HashMap<>();
    for (int item = last; item > 0; item = earlierItems[item]) {
      decode(item).forEach(several::putIfAbsent);
    }
    return several;
  }

  void addTo(PathDigests digests, int kind) {
    for (int node = 0; node < lastItems.length; node++) {
      for (int item = lastItems[node]; item > 0; item = earlierItems[item]) {
        digests.add(node, kind, bytes, starts[item], ends[item]);
      }
    }
  }

  private void reserve(int needed) {
    if (items == 0) {
      lastItems = new int[size];
    }
    if (needed > starts.length) {
      starts = Arrays.copyOf(starts, AvroReader.capacity(starts.length, needed));
      ends = Arrays.copyOf(ends, starts.length);
      earlierItems = Arrays.copyOf(earlierItems, starts.length);
    }
  }

  private void skipItem(AvroReader in, int item) {
    int node = in.readInt();
    if (node < 0 || node >= size) {
      throw RejectReason.BAD_SHAPE.because(
          "an attribute or annotation names node %d, but the shape has %,d; positions count from 0",
          node, size);
    }
    starts[item] = in.take(0);
    in.take(in.readCount(1));
    in.take(in.readCount(1));
    ends[item] = in.take(0);
    earlierItems[item] = lastItems[node];
    lastItems[node] = item;
  }

  /** Nodes in a row that have the same text share it. */
  private Map<String, String> decode(int item) {
    if (!Arrays.equals(
        bytes, starts[item], ends[item], bytes, starts[decodedItem], ends[decodedItem])) {
      AvroReader in =
          new AvroReader(ByteBuffer.wrap(bytes, starts[item], ends[item] - starts[item]));
      Map<String, String> read = Map.of(in.readString(), in.readString());
      decoded = read.equals(SAMPLED) ? SAMPLED : read;
      decodedItem = item;
    }
    return decoded;
  }
}
