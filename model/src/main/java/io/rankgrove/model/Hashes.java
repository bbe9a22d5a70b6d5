package io.rankgrove.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.TreeMap;

/** timemory's hashes as it computes them on 64-bit libstdc++. All values are unsigned. */
@Internal
public final class Hashes {
  private static final long SEED = 0xc70f6907L;
  private static final long MULTIPLIER = 0xc6a4a7935bd1e995L;
  private static final int SHIFT = 47;

  private Hashes() {}

  /** {@code std::hash} of the label's UTF-8 bytes. */
  public static long ofLabel(String label) {
    return murmur64a(label.getBytes(UTF_8));
  }

  /** timemory's way to fold a value into a hash. */
  public static long mix(long hash, long value) {
    return hash ^ (value + 0x9e3779b9L + (hash << 6) + (hash >>> 2));
  }

  /** The hash of a node at a depth, where 0 is outermost. Without attributes it is timemory's. */
  public static long ofNode(String label, Map<String, String> attributes, int depth) {
    long hash = ofLabel(label);
    if (!attributes.isEmpty()) {
      for (Map.Entry<String, String> attribute : new TreeMap<>(attributes).entrySet()) {
        hash = mix(hash, ofLabel(attribute.getKey() + '=' + attribute.getValue()));
      }
    }
    return mix(hash, depth + 1L);
  }

  /**
   * An id for a call path that is the same in every job. Unlike the rolling hash it depends on the
   * order of the ancestors.
   *
   * @param parentPathId 0 for a root
   */
  public static long ofPath(long parentPathId, Node node) {
    byte[] label = node.label().getBytes(UTF_8);
    ByteBuffer bytes = ByteBuffer.allocate(3 * Long.BYTES + Integer.BYTES + label.length);
    bytes.order(ByteOrder.LITTLE_ENDIAN).putLong(parentPathId).putLong(node.hash());
    return murmur64a(bytes.putLong(node.rollingHash()).putInt(node.depth()).put(label).array());
  }

  private static long murmur64a(byte[] bytes) {
    ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    long hash = SEED ^ (bytes.length * MULTIPLIER);
    while (words.remaining() >= Long.BYTES) {
      hash = (hash ^ (foldHighBits(words.getLong() * MULTIPLIER) * MULTIPLIER)) * MULTIPLIER;
    }
    if (words.hasRemaining()) {
      for (int shift = 0; words.hasRemaining(); shift += Byte.SIZE) {
        hash ^= Byte.toUnsignedLong(words.get()) << shift;
      }
      hash *= MULTIPLIER;
    }
    return foldHighBits(foldHighBits(hash) * MULTIPLIER);
  }

  private static long foldHighBits(long value) {
    return value ^ (value >>> SHIFT);
  }
}
