package io.rankgrove.schemas.internal;

import io.rankgrove.model.Hashes;
import io.rankgrove.model.Node;
import io.rankgrove.model.Shape;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Writes the {@code Shape} record of {@code Fragment.avsc}, which {@link EncodedShape} reads. */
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

  static int depthUnder(@Nullable Node parent) {
    return parent == null ? 0 : parent.depth() + 1;
  }

  static long rollingHashUnder(@Nullable Node parent, long hash) {
    return (parent == null ? 0 : parent.rollingHash()) + hash;
  }
}
