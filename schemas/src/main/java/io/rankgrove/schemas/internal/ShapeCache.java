package io.rankgrove.schemas.internal;

import io.rankgrove.model.Shape;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Recently decoded shapes, by their bytes. Equal bytes give the same instance, which lets the
 * merger skip its dictionary lookups. Thread-safe, so that all partitions share one memory limit.
 */
final class ShapeCache {
  /** Enough for 200,000 nodes. Decoded, a shape takes about five times its bytes. */
  private static final int MAX_BYTES = 8 << 20;

  /** A shape must recur within about this many others to be cached, which keeps one-offs out. */
  private static final int CHECKSUM_SLOTS = 1 << 12;

  private final Map<ShapeBytes, Shape> shapes = new LinkedHashMap<>(16, 0.75f, true);
  private final int[] seenChecksums = new int[CHECKSUM_SLOTS];
  private int cachedBytes;

  /** ByteBuffer's own hash goes a byte at a time, which would cost more than the merge. */
  private record ShapeBytes(ByteBuffer bytes, int checksum) {
    static ShapeBytes of(ByteBuffer bytes) {
      CRC32C checksum = new CRC32C();
      checksum.update(bytes.duplicate());
      return new ShapeBytes(bytes, (int) checksum.getValue());
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof ShapeBytes that && bytes.equals(that.bytes);
    }

    @Override
    public int hashCode() {
      return checksum;
    }
  }

  synchronized void clear() {
    shapes.clear();
    cachedBytes = 0;
  }

  Shape get(ByteBuffer bytes, Supplier<Shape> decoding) {
    ShapeBytes key = ShapeBytes.of(bytes);
    Shape shape = find(key);
    if (shape == null) {
      shape = decoding.get();
      offer(key, shape);
    }
    return shape;
  }

  private synchronized @Nullable Shape find(ShapeBytes key) {
    return shapes.get(key);
  }

  private synchronized void offer(ShapeBytes key, Shape shape) {
    int slot = key.checksum & (CHECKSUM_SLOTS - 1);
    if (seenChecksums[slot] != key.checksum) {
      seenChecksums[slot] = key.checksum;
      return;
    }
    // A copy, or the key would keep the whole record alive.
    ByteBuffer copy = ByteBuffer.allocate(key.bytes.remaining()).put(key.bytes).flip();
    if (shapes.put(new ShapeBytes(copy, key.checksum), shape) == null) {
      cachedBytes += copy.remaining();
    }
    for (var oldest = shapes.keySet().iterator(); cachedBytes > MAX_BYTES; oldest.remove()) {
      cachedBytes -= oldest.next().bytes.remaining();
    }
  }
}
