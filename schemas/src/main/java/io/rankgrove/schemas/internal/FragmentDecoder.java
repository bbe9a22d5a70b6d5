package io.rankgrove.schemas.internal;

import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Reads and checks {@code Fragment.avsc}. A shape whose bytes it has seen lately is not decoded
 * again: the same instance comes back, by which the merge skips its dictionary. Not thread-safe.
 */
public final class FragmentDecoder {
  /** Decoded, a shape takes about ten times its bytes. */
  private static final int CACHED_SHAPE_BYTES = 2 << 20;

  private final Limits limits;
  private final Map<ShapeBytes, Shape> shapes = new LinkedHashMap<>(16, 0.75f, true);
  private int cachedBytes;

  public FragmentDecoder(Limits limits) {
    this.limits = limits;
  }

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

  /** Throws {@link InvalidFragmentException} for any bytes that are not a well-formed fragment. */
  public Fragment decode(byte[] record) {
    AvroReader in = RecordType.FRAGMENT.open(record);
    return Fragment.builder(in.readString(), "", 0)
        .rank(in.readInt())
        .thread(in.readInt())
        .rankCount(in.readInt())
        .host(in.readString())
        .source(in.readString())
        .sequence(in.readLong())
        .part(in.readInt(), in.readInt())
        .cumulative(in.readBoolean())
        .last(in.readBoolean())
        .span(in.readLong(), in.readLong())
        .openNode(in.readInt())
        .parameters(in.readTexts())
        .metadata(in.readTexts())
        .columns(readColumns(in))
        .shape(readShape(in))
        .build();
  }

  /** Frees the shapes seen so far. Those still in use are decoded once more. */
  public void forgetShapes() {
    shapes.clear();
    cachedBytes = 0;
  }

  private List<MetricColumn> readColumns(AvroReader in) {
    List<MetricColumn> columns = new ArrayList<>();
    in.forEachItem(
        () -> {
          limits.check(Limit.METRICS, columns.size() + 1L, "the metric count, at least,");
          MetricColumn column = MetricColumn.of(Codecs.readMetric(in), in.readDoubles());
          for (Field field : Field.ALL.subList(1, Field.ALL.size())) {
            double[] numbers = in.readDoubles();
            if (numbers.length > 0 || (field == Field.DENOMINATOR && column.metric().ratio())) {
              column = column.with(field, numbers);
            }
          }
          columns.add(column);
        });
    return columns;
  }

  /** The shape is the schema's last field, so its bytes are known without parsing them. */
  private Shape readShape(AvroReader in) {
    ShapeBytes key = ShapeBytes.of(in.rest());
    Shape shape = shapes.get(key);
    if (shape == null) {
      shape = ShapeCodec.decode(in, limits);
      in.expectEnd();
      remember(key, shape);
    }
    return shape;
  }

  private void remember(ShapeBytes key, Shape shape) {
    // A copy, or the key would keep the whole record alive.
    ByteBuffer copy = ByteBuffer.allocate(key.bytes.remaining()).put(key.bytes).flip();
    shapes.put(new ShapeBytes(copy, key.checksum), shape);
    cachedBytes += copy.remaining();
    for (var oldest = shapes.keySet().iterator();
        cachedBytes > CACHED_SHAPE_BYTES;
        oldest.remove()) {
      cachedBytes -= oldest.next().bytes.remaining();
    }
  }
}
