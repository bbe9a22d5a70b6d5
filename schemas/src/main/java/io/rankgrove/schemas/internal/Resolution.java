package io.rankgrove.schemas.internal;

import io.rankgrove.model.BadInputException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.avro.Schema;

/**
 * Rewrites values from a writer's schema in ours. Unlike Avro's own resolution it believes no
 * declared length, and its recursion follows our schema, not the writer's.
 */
final class Resolution {
  private final AvroReader in;

  Resolution(AvroReader in) {
    this.in = in;
  }

  void copyRecord(Schema theirs, Schema ours, AvroWriter out) {
    RecordAssembly record = new RecordAssembly(ours);
    for (Schema.Field written : theirs.getFields()) {
      Schema.Field field = record.field(written.name());
      Schema value = branch(written.schema());
      if (value.getType() != Schema.Type.NULL) {
        copy(value, field.schema(), field.name(), record.start(field));
      }
    }
    record.writeTo(out);
  }

  private void copy(Schema theirs, Schema ours, String field, AvroWriter out) {
    if (!fits(theirs.getType(), ours.getType())) {
      throw new BadInputException(
          "the writer's schema has %s in '%s', where %s is needed"
              .formatted(theirs.getType().getName(), field, ours.getType().getName()));
    }
    switch (ours.getType()) {
      case RECORD -> copyRecord(theirs, ours, out);
      case ARRAY -> copyItems(theirs.getElementType(), ours.getElementType(), false, field, out);
      case MAP -> copyItems(theirs.getValueType(), ours.getValueType(), true, field, out);
      case BOOLEAN -> out.writeBoolean(in.readBoolean());
      case INT -> out.writeInt(in.readInt());
      case LONG -> out.writeLong(in.readLong());
      case DOUBLE -> out.writeDouble(number(theirs.getType()));
      case ENUM -> RecordAssembly.writeSymbol(ours, text(theirs), out);
      default -> out.writeString(text(theirs));
    }
  }

  /** Besides Avro's promotions it takes what a table's types make of ours, such as long for int. */
  private static boolean fits(Schema.Type theirs, Schema.Type ours) {
    return switch (theirs) {
      case INT, LONG ->
          ours == Schema.Type.INT || ours == Schema.Type.LONG || ours == Schema.Type.DOUBLE;
      case NULL, FLOAT -> ours == Schema.Type.DOUBLE;
      case STRING, BYTES, ENUM -> ours == Schema.Type.STRING || ours == Schema.Type.ENUM;
      default -> theirs == ours;
    };
  }

  private void copyItems(Schema theirs, Schema ours, boolean keyed, String field, AvroWriter out) {
    AvroWriter items = new AvroWriter();
    int[] count = {0};
    in.forEachItem(
        () -> {
          if (keyed) {
            items.writeBytes(in.readBytes());
          }
          copy(branch(theirs), ours, field, items);
          RecordAssembly.checkRoom(items);
          count[0]++;
        });
    RecordAssembly.writeItems(count[0], items, out);
  }

  private Schema branch(Schema written) {
    return written.isUnion() ? in.readEnum(written.getTypes()) : written;
  }

  private double number(Schema.Type written) {
    return switch (written) {
      case NULL -> Double.NaN;
      case DOUBLE -> in.readDouble();
      case FLOAT ->
          ByteBuffer.wrap(in.readRaw(Float.BYTES)).order(ByteOrder.LITTLE_ENDIAN).getFloat();
      default -> (double) in.readLong();
    };
  }

  private String text(Schema written) {
    return written.getType() == Schema.Type.ENUM
        ? in.readEnum(written.getEnumSymbols())
        : in.readString();
  }
}
