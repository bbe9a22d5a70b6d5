package io.rankgrove.readers.internal.jfr;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An event or a constant. A field that it lacks, or has with another type, is 0 or empty. */
final class Struct {
  /** Stands for a constant until that is asked for. */
  record Reference(Types.@Nullable Type type, long key) {}

  private final JfrChunk chunk;
  private final Types.Type type;
  private final List<@Nullable Object> values;

  Struct(JfrChunk chunk, Types.Type type, List<@Nullable Object> values) {
    this.chunk = chunk;
    this.type = type;
    this.values = values;
  }

  boolean has(String field) {
    return type.positions.containsKey(field);
  }

  /** A boolean is 0 or 1. */
  long number(String field) {
    return stored(field) instanceof Long number ? number : 0;
  }

  double seconds(String field) {
    Integer position = type.positions.get(field);
    double stated = position == null ? Double.NaN : type.fields.get(position).unitsPerSecond;
    return (double) number(field) / (Double.isNaN(stated) ? chunk.ticksPerSecond() : stated);
  }

  /** Symbols and the values of enums are constants with one field, which is their text. */
  String text(String field) {
    Object value = resolved(stored(field));
    if (value instanceof Struct wrapper && wrapper.values.size() == 1) {
      value = resolved(wrapper.values.get(0));
    }
    return value instanceof String || value instanceof Long ? value.toString() : "";
  }

  @Nullable Struct struct(String field) {
    return resolved(stored(field)) instanceof Struct struct ? struct : null;
  }

  List<Struct> structs(String field) {
    return stored(field) instanceof List<?> items
        ? items.stream().filter(Struct.class::isInstance).map(Struct.class::cast).toList()
        : List.of();
  }

  /** Equal within a chunk for the same constant, and known without reading that. */
  long key(String field) {
    return stored(field) instanceof Reference reference ? reference.key : 0;
  }

  private @Nullable Object stored(String field) {
    Integer position = type.positions.get(field);
    return position == null ? null : values.get(position);
  }

  private @Nullable Object resolved(@Nullable Object value) {
    return value instanceof Reference reference ? chunk.constant(reference) : value;
  }
}
