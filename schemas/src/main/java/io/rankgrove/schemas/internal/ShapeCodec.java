package io.rankgrove.schemas.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.Hashes;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Node;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The {@code Shape} record of {@code Fragment.avsc}. */
final class ShapeCodec {
  private ShapeCodec() {}

  /** Leaves out each part of the keys that the reader would compute to the same values. */
  static byte[] encode(Shape shape) {
    AvroWriter out = new AvroWriter();
    out.writeItems(shape.size(), i -> out.writeString(shape.node(i).label()));
    out.writeItems(shape.size(), i -> out.writeInt(shape.parent(i)));
    writeKeyPart(out, shape, Node::depth, (node, parent) -> depthUnder(parent));
    writeKeyPart(
        out,
        shape,
        Node::hash,
        (node, parent) -> Hashes.ofNode(node.label(), node.attributes(), node.depth()));
    writeKeyPart(
        out, shape, Node::rollingHash, (node, parent) -> rollingHashUnder(parent, node.hash()));
    NodeTextsCodec.write(out, shape, Node::attributes);
    NodeTextsCodec.write(out, shape, Node::annotations);
    ModelCodec.writeEdges(out, shape.edges());
    return out.toBytes();
  }

  static Shape decode(AvroReader in, Limits limits) {
    Labels labels = new Labels(in, limits);
    int size = labels.size;
    int[] parents = in.readInts();
    int[] depths = in.readInts();
    long[] hashes = in.readLongs();
    long[] rollingHashes = in.readLongs();
    checkLength("parents", parents.length, size, false);
    checkLength("depths", depths.length, size, true);
    checkLength("hashes", hashes.length, size, true);
    checkLength("rolling hashes", rollingHashes.length, size, true);
    List<Map<String, String>> attributes = NodeTextsCodec.read(in, size);
    List<Map<String, String>> annotations = NodeTextsCodec.read(in, size);
    Shape.Builder shape = Shape.builder(size);
    for (int i = 0; i < size; i++) {
      Node parent = shape.parentNode(parents[i]);
      Map<String, String> own = attributes.get(i);
      int depth = depths.length > 0 ? depths[i] : depthUnder(parent);
      long hash = hashes.length > 0 ? hashes[i] : Hashes.ofNode(labels.hashes[i], own, depth);
      long rollingHash =
          rollingHashes.length > 0 ? rollingHashes[i] : rollingHashUnder(parent, hash);
      shape.add(
          parents[i], new Node(depth, hash, rollingHash, labels.texts[i], own, annotations.get(i)));
    }
    ModelCodec.readEdges(in).forEach(edge -> shape.link(edge.caller(), edge.callee()));
    return shape.build();
  }

  /** A shape's labels with their hashes, which are taken while the bytes are at hand. */
  private static final class Labels {
    private static final char REPLACEMENT = '\uFFFD';

    String[] texts = {};
    long[] hashes = {};
    int size;

    Labels(AvroReader in, Limits limits) {
      for (int count; (count = in.readBlockCount(1)) > 0; ) {
        limits.check(Limit.NODES, (long) size + count, "the node count, at least,");
        if (size + count > texts.length) {
          texts = Arrays.copyOf(texts, AvroReader.capacity(texts.length, size + count));
          hashes = Arrays.copyOf(hashes, texts.length);
        }
        for (int end = size + count; size < end; size++) {
          read(in);
        }
      }
    }

    private void read(AvroReader in) {
      int length = in.readCount(1);
      int start = in.take(length);
      String text = new String(in.array(), start, length, UTF_8);
      texts[size] = text;
      // Bytes that are not UTF-8 have been replaced, and the hash is that of the label as shown.
      hashes[size] =
          text.indexOf(REPLACEMENT) < 0
              ? Hashes.ofLabel(in.array(), start, length)
              : Hashes.ofLabel(text);
    }
  }

  private interface Derivation {
    long of(Node node, @Nullable Node parent);
  }

  private static void writeKeyPart(
      AvroWriter out, Shape shape, ToLongFunction<Node> part, Derivation derivation) {
    boolean derivable = true;
    for (int i = 0; derivable && i < shape.size(); i++) {
      Node parent = shape.parent(i) < 0 ? null : shape.node(shape.parent(i));
      derivable = part.applyAsLong(shape.node(i)) == derivation.of(shape.node(i), parent);
    }
    out.writeItems(
        derivable ? 0 : shape.size(), i -> out.writeLong(part.applyAsLong(shape.node(i))));
  }

  private static int depthUnder(@Nullable Node parent) {
    return parent == null ? 0 : parent.depth() + 1;
  }

  private static long rollingHashUnder(@Nullable Node parent, long hash) {
    return (parent == null ? 0 : parent.rollingHash()) + hash;
  }

  private static void checkLength(String what, int length, int labels, boolean optional) {
    if (length != labels && !(optional && length == 0)) {
      throw RejectReason.BAD_SHAPE.because(
          "the shape has %,d labels but %,d %s; give one per label%s",
          labels, length, what, optional ? ", or none" : "");
    }
  }
}
