package io.rankgrove.schemas.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.Edge;
import io.rankgrove.model.Hashes;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Node;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code Shape} record of a fragment that is being read, with its texts still as bytes. */
final class EncodedShape {
  private static final char REPLACEMENT = '\uFFFD';

  private enum Text {
    LABEL,
    ATTRIBUTE,
    ANNOTATION
  }

  private final byte[] bytes;
  private final int[] parents;
  private final int[] depths;
  private final long[] hashes;
  private final long[] rollingHashes;
  private final NodeTextsCodec attributes;
  private final NodeTextsCodec annotations;
  private final List<Edge> edges;
  private int[] labelStarts = {};
  private int[] labelEnds = {};
  private int size;

  EncodedShape(AvroReader in, Limits limits) {
    bytes = in.array();
    skipLabels(in, limits);
    parents = in.readInts();
    depths = in.readInts();
    hashes = in.readLongs();
    rollingHashes = in.readLongs();
    checkLength("parents", parents.length, false);
    checkLength("depths", depths.length, true);
    checkLength("hashes", hashes.length, true);
    checkLength("rolling hashes", rollingHashes.length, true);
    attributes = new NodeTextsCodec(in, size);
    annotations = new NodeTextsCodec(in, size);
    edges = ModelCodec.readEdges(in);
  }

  Shape decode() {
    Shape.Builder shape = Shape.builder(size);
    for (int i = 0; i < size; i++) {
      shape.add(parents[i], decodeNode(i, shape.parentNode(parents[i])));
    }
    return linked(shape);
  }

  /** The same shape, of nodes that are decoded only if they are not known. */
  Shape decode(KnownNodes known) {
    PathDigests digests = digests();
    Shape.Builder shape = Shape.builder(size);
    for (int i = 0; i < size; i++) {
      Node node = known.find(digests.high(i), digests.low(i));
      if (node == null) {
        node = decodeNode(i, shape.parentNode(parents[i]));
        known.offer(digests.high(i), digests.low(i), node);
      }
      shape.add(parents[i], node);
    }
    return linked(shape);
  }

  private Shape linked(Shape.Builder shape) {
    edges.forEach(edge -> shape.link(edge.caller(), edge.callee()));
    return shape.build();
  }

  private Node decodeNode(int i, @Nullable Node parent) {
    int length = labelEnds[i] - labelStarts[i];
    String label = new String(bytes, labelStarts[i], length, UTF_8);
    Map<String, String> own = attributes.of(i);
    int depth = depths.length > 0 ? depths[i] : ShapeCodec.depthUnder(parent);
    long hash = hashes.length > 0 ? hashes[i] : Hashes.ofNode(hashOf(label, i), own, depth);
    long rollingHash =
        rollingHashes.length > 0 ? rollingHashes[i] : ShapeCodec.rollingHashUnder(parent, hash);
    return new Node(depth, hash, rollingHash, label, own, annotations.of(i));
  }

  /** Bytes that are not UTF-8 have been replaced, and the hash is that of the label as shown. */
  private long hashOf(String label, int i) {
    return label.indexOf(REPLACEMENT) < 0
        ? Hashes.ofLabel(bytes, labelStarts[i], labelEnds[i] - labelStarts[i])
        : Hashes.ofLabel(label);
  }

  /** They cover all that {@link #decodeNode} reads. */
  private PathDigests digests() {
    PathDigests digests = new PathDigests(size);
    for (int i = 0; i < size; i++) {
      digests.add(i, Text.LABEL.ordinal(), bytes, labelStarts[i], labelEnds[i]);
    }
    attributes.addTo(digests, Text.ATTRIBUTE.ordinal());
    annotations.addTo(digests, Text.ANNOTATION.ordinal());
    addKeyPart(digests, -1, Arrays.stream(depths).asLongStream().toArray());
    addKeyPart(digests, -2, hashes);
    addKeyPart(digests, -3, rollingHashes);
    for (int i = 0; i < size; i++) {
      // The shape's builder refuses a parent that does not come first.
      if (parents[i] >= 0 && parents[i] < i) {
        digests.addParent(i, parents[i]);
      }
    }
    return digests;
  }

  /** The tag is negative, unlike the first number of a text. */
  private static void addKeyPart(PathDigests digests, int tag, long[] given) {
    for (int i = 0; i < given.length; i++) {
      digests.add(i, tag);
      digests.add(i, given[i]);
    }
  }

  private void skipLabels(AvroReader in, Limits limits) {
    for (int count; (count = in.readBlockCount(1)) > 0; ) {
      limits.check(Limit.NODES, (long) size + count, "the node count, at least,");
      if (size + count > labelStarts.length) {
        labelStarts =
            Arrays.copyOf(labelStarts, AvroReader.capacity(labelStarts.length, size + count));
        labelEnds = Arrays.copyOf(labelEnds, labelStarts.length);
      }
      for (int end = size + count; size < end; size++) {
        labelStarts[size] = in.take(in.readCount(1));
        labelEnds[size] = in.take(0);
      }
    }
  }

  private void checkLength(String what, int length, boolean optional) {
    if (length != size && !(optional && length == 0)) {
      throw RejectReason.BAD_SHAPE.because(
          "the shape has %,d labels but %,d %s; give one per label%s",
          size, length, what, optional ? ", or none" : "");
    }
  }
}
