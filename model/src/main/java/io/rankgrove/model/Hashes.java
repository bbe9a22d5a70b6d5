package io.rankgrove.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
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
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Hashes() {}

  /** {@code std::hash} of the label's UTF-8 bytes. */
  public static long ofLabel(String label) {
    byte[] bytes = label.getBytes(UTF_8);
    return murmur64a(bytes, 0, bytes.length);
  }

  /** The same for a label that is in UTF-8 already. */
  public static long ofLabel(byte[] bytes, int start, int length) {
    return murmur64a(bytes, start, length);
  }

  /** timemory's way to fold a value into a hash. */
  public static long mix(long hash, long value) {
    return hash ^ (value + 0x9e3779b9L + (hash << 6) + (hash >>> 2));
  }

  /** The hash of a node at a depth, where 0 is outermost. Without attributes it is timemory's. */
  public static long ofNode(String label, Map<String, String> attributes, int depth) {
    return ofNode(ofLabel(label), attributes, depth);
  }

  /** The same from the hash of the label. */
  public static long ofNode(long labelHash, Map<String, String> attributes, int depth) {
    long hash = labelHash;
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
    bytes.putLong(node.rollingHash()).putInt(node.depth()).put(label);
    return murmur64a(bytes.array(), 0, bytes.capacity());
  }

  private static long murmur64a(byte[] bytes, int start, int length) {
    long hash = SEED ^ (length * MULTIPLIER);
    int at = start;
    int end = start + length;
    for (; end - at >= Long.BYTES; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      hash = (hash ^ (foldHighBits(word * MULTIPLIER) * MULTIPLIER)) * MULTIPLIER;
    }
    if (at < end) {
      for (int shift = 0; at < end; shift += Byte.SIZE) {
        hash ^= Byte.toUnsignedLong(bytes[at++]) << shift;
      }
      hash *= MULTIPLIER;
    }
    return foldHighBits(foldHighBits(hash) * MULTIPLIER);
  }

  private static long foldHighBits(long value) {
    return value ^ (value >>> SHIFT);
  }
}
