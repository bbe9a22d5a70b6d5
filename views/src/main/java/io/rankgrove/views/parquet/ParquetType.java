package io.rankgrove.views.parquet;

import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** The type of a column's values, or of the items of its lists. */
public enum ParquetType {
  /** Until a value shows another. */
  NULL(Type.INT32),
  BOOLEAN(Type.BOOLEAN),
  WHOLE(Type.INT64),
  REAL(Type.DOUBLE),
  TEXT(Type.BYTE_ARRAY);

  final Type physical;

  ParquetType(Type physical) {
    this.physical = physical;
  }

  /** The narrowest type that holds this one's values and another value. */
  ParquetType with(@Nullable Object value) {
    ParquetType other = of(value);
    if (other == this || other == NULL) {
      return this;
    }
    if (this == NULL) {
      return other;
    }
    return isNumber() && other.isNumber() ? REAL : TEXT;
  }

  SchemaElement element(String name) {
    SchemaElement element =
        new SchemaElement(name).setType(physical).setRepetition_type(FieldRepetitionType.OPTIONAL);
    return switch (this) {
      case NULL -> element.setLogicalType(LogicalType.UNKNOWN(new NullType()));
      case TEXT ->
          element
              .setLogicalType(LogicalType.STRING(new StringType()))
              .setConverted_type(ConvertedType.UTF8);
      default -> element;
    };
  }

  private boolean isNumber() {
    return this == WHOLE || this == REAL;
  }

  private static ParquetType of(@Nullable Object value) {
    if (value == null) {
      return NULL;
    }
    if (value instanceof Number) {
      return value instanceof Integer || value instanceof Long ? WHOLE : REAL;
    }
    return value instanceof Boolean ? BOOLEAN : TEXT;
  }
}
