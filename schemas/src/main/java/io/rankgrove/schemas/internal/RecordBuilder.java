package io.rankgrove.schemas.internal;

import static java.util.stream.Collectors.joining;

import io.rankgrove.model.BadInputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.message.RawMessageEncoder;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a record from fields in any order, with defaults for missing ones. Unlike Avro's
 * GenericRecordBuilder it holds them encoded, so their size can be limited as they arrive.
 */
final class RecordBuilder {
  private static final Map<Schema.Field, byte[]> DEFAULTS =
      Collections.synchronizedMap(new IdentityHashMap<>());

  private final Schema schema;
  private final @Nullable AvroWriter[] values;

  RecordBuilder(Schema schema) {
    this.schema = schema;
    values = new AvroWriter[schema.getFields().size()];
  }

  /** An unknown field is refused, since it is a typing error or data that would be lost. */
  Schema.Field field(String name) {
    Schema.Field field = schema.getField(name);
    if (field == null) {
      throw new BadInputException(
          "a %s has no field '%.100s'; its fields are %s"
              .formatted(
                  schema.getName(),
                  name,
                  schema.getFields().stream().map(Schema.Field::name).collect(joining(", "))));
    }
    return field;
  }

  /** Where the value of a field is to be written. */
  AvroWriter start(Schema.Field field) {
    AvroWriter value = new AvroWriter();
    values[field.pos()] = value;
    return value;
  }

  void writeTo(AvroWriter out) {
    for (Schema.Field field : schema.getFields()) {
      AvroWriter value = values[field.pos()];
      if (value == null && !field.hasDefaultValue()) {
        throw new BadInputException(
            "a %s needs the field '%s'".formatted(schema.getName(), field.name()));
      }
      out.writeRaw(
          value == null
              ? DEFAULTS.computeIfAbsent(field, RecordBuilder::encodeDefault)
              : value.toBytes());
    }
  }

  /** Writes an array or map whose items were encoded before their number was known. */
  static void writeItems(int count, AvroWriter items, AvroWriter out) {
    if (count > 0) {
      out.writeInt(count).writeRaw(items.toBytes());
    }
    out.writeInt(0);
  }

  /** Stops an array or map as soon as no record could hold it. */
  static void checkSize(AvroWriter items) {
    if (items.size() > InputRecords.MAX_BYTES) {
      throw new BadInputException(
          "it is past the limit of %s bytes for a record; split the fragment into parts"
              .formatted(InputRecords.MAX_BYTES));
    }
  }

  static void writeSymbol(Schema symbols, String symbol, AvroWriter out) {
    if (!symbols.hasEnumSymbol(symbol)) {
      throw new BadInputException(
          "'%.100s' is not one of %s"
              .formatted(symbol, String.join(", ", symbols.getEnumSymbols())));
    }
    out.writeInt(symbols.getEnumOrdinal(symbol));
  }

  private static byte[] encodeDefault(Schema.Field field) {
    GenericData data = GenericData.get();
    try {
      return new RawMessageEncoder<>(data, field.schema())
          .encode(data.getDefaultValue(field))
          .array();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
