package io.rankgrove.schemas.internal;

import io.rankgrove.model.BadInputException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.avro.Schema;

/**
 * Rewrites values from a writer's schema in Rankgrove's, which bounds the recursion. Avro's own
 * resolution refuses a long for an int and a null for a default, which the API accepts. It also
 * drops unknown fields silently, and overflows the stack on a recursive one.
 */
final class SchemaResolver {
  private final AvroReader in;

  SchemaResolver(AvroReader in) {
    this.in = in;
  }

  void copyRecord(Schema writer, Schema reader, AvroWriter out) {
    RecordBuilder record = new RecordBuilder(reader);
    for (Schema.Field written : writer.getFields()) {
      Schema.Field field = record.field(written.name());
      Schema value = readUnionBranch(written.schema());
      if (value.getType() != Schema.Type.NULL) {
        copy(value, field.schema(), field.name(), record.start(field));
      }
    }
    record.writeTo(out);
  }

  private void copy(Schema writer, Schema reader, String field, AvroWriter out) {
    if (!isConvertible(writer.getType(), reader.getType())) {
      throw new BadInputException(
          "the writer's schema has %s in '%s', where %s is needed"
              .formatted(writer.getType().getName(), field, reader.getType().getName()));
    }
    switch (reader.getType()) {
      case RECORD -> copyRecord(writer, reader, out);
      case ARRAY -> copyItems(writer.getElementType(), reader.getElementType(), false, field, out);
      case MAP -> copyItems(writer.getValueType(), reader.getValueType(), true, field, out);
      case BOOLEAN -> out.writeBoolean(in.readBoolean());
      case INT -> out.writeInt(in.readInt());
      case LONG -> out.writeLong(in.readLong());
      case DOUBLE -> out.writeDouble(readNumber(writer.getType()));
      case ENUM -> RecordBuilder.writeSymbol(reader, readText(writer), out);
      default -> out.writeString(readText(writer));
    }
  }

  /** Avro's promotions, and the types that data frames export, such as long for int. */
  private static boolean isConvertible(Schema.Type writer, Schema.Type reader) {
    return switch (writer) {
      case INT, LONG ->
          reader == Schema.Type.INT || reader == Schema.Type.LONG || reader == Schema.Type.DOUBLE;
      case NULL, FLOAT -> reader == Schema.Type.DOUBLE;
      case STRING, BYTES, ENUM -> reader == Schema.Type.STRING || reader == Schema.Type.ENUM;
      default -> writer == reader;
    };
  }

  private void copyItems(
      Schema writer, Schema reader, boolean isMap, String field, AvroWriter out) {
    AvroWriter items = new AvroWriter();
    int[] count = {0};
    in.forEachItem(
        () -> {
          if (isMap) {
            items.writeBytes(in.readBytes());
          }
          copy(readUnionBranch(writer), reader, field, items);
          RecordBuilder.checkSize(items);
          count[0]++;
        });
    RecordBuilder.writeItems(count[0], items, out);
  }

  private Schema readUnionBranch(Schema written) {
    return written.isUnion() ? in.readEnum(written.getTypes()) : written;
  }

  private double readNumber(Schema.Type written) {
    return switch (written) {
      case NULL -> Double.NaN;
      case DOUBLE -> in.readDouble();
      case FLOAT ->
          ByteBuffer.wrap(in.readRaw(Float.BYTES)).order(ByteOrder.LITTLE_ENDIAN).getFloat();
      default -> (double) in.readLong();
    };
  }

  private String readText(Schema written) {
    return written.getType() == Schema.Type.ENUM
        ? in.readEnum(written.getEnumSymbols())
        : in.readString();
  }
}
