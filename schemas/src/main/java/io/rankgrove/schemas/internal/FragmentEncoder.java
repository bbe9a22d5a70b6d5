package io.rankgrove.schemas.internal;

import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Shape;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;

/** Writes {@code Fragment.avsc}. Thread-safe. */
public final class FragmentEncoder {
  private static final double[] NOT_GIVEN = {};
  private static final int OTHER_FIELDS_BYTES = 1024;

  /** Cached, because a running job sends the same shape with every fragment. */
  private static final Map<Shape, byte[]> ENCODED_SHAPES =
      Collections.synchronizedMap(new WeakHashMap<>());

  private FragmentEncoder() {}

  public static byte[] encode(Fragment fragment) {
    return encodePart(fragment).bytes();
  }

  static EncodedPart encodePart(Fragment fragment) {
    byte[] shape = ENCODED_SHAPES.computeIfAbsent(fragment.shape(), ShapeCodec::encode);
    AvroWriter out = new AvroWriter(numberBytes(fragment) + shape.length + OTHER_FIELDS_BYTES);
    RecordType.FRAGMENT
        .start(out)
        .writeString(fragment.job())
        .writeInt(fragment.rank())
        .writeInt(fragment.thread())
        .writeInt(fragment.rankCount())
        .writeString(fragment.host())
        .writeString(fragment.source())
        .writeLong(fragment.sequence());
    EncodedPart.Slot slot = EncodedPart.Slot.write(out, RecordType.FRAGMENT, fragment.stamp());
    out.writeBoolean(fragment.cumulative())
        .writeBoolean(fragment.last())
        .writeLong(fragment.startNs())
        .writeLong(fragment.endNs())
        .writeInt(fragment.openNode())
        .writeTexts(fragment.parameters())
        .writeTexts(fragment.metadata());
    out.writeList(
        fragment.columns(),
        column -> {
          ModelCodec.writeMetric(out, column.metric());
          Field.ALL.forEach(
              field -> out.writeDoubles(column.fields().getOrDefault(field, NOT_GIVEN)));
        });
    return new EncodedPart(out.writeRaw(shape).toBytes(), slot);
  }

  private static int numberBytes(Fragment fragment) {
    int arrays = fragment.columns().stream().mapToInt(column -> column.fields().size()).sum();
    return Math.toIntExact((long) arrays * fragment.shape().size() * Double.BYTES);
  }
}
