package io.rankgrove.readers.internal.cube;

import io.rankgrove.model.Combine;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/** How one number is stored. */
enum ValueType {
  DOUBLE(8, "DOUBLE", "FLOAT"),
  MINIMUM(8, "MINDOUBLE"),
  MAXIMUM(8, "MAXDOUBLE"),
  INT8(1, "INT8"),
  INT16(2, "INT16", "SHORT INT", "SIGNED SHORT INT"),
  INT32(4, "INT32", "INT", "SIGNED INT"),
  INT64(8, "INT64", "INTEGER", "SIGNED INTEGER"),
  UINT8(1, "UINT8", "CHAR"),
  UINT16(2, "UINT16", "UNSIGNED SHORT INT"),
  UINT32(4, "UINT32", "UNSIGNED INT"),
  UINT64(8, "UINT64", "UNSIGNED INTEGER");

  /** A 64-bit counter this close below 2^64 went negative, and Cube reads it as 0. */
  private static final long NEGATIVE_COUNTS = 1024;

  final int bytes;
  private final String names;

  ValueType(int bytes, String... names) {
    this.bytes = bytes;
    this.names = String.join("|", names);
  }

  /** Empty for composites, such as histograms. */
  static Optional<ValueType> named(String name) {
    return Arrays.stream(values()).filter(type -> name.matches(type.names)).findFirst();
  }

  double get(ByteBuffer row, int position) {
    int at = position * bytes;
    return switch (this) {
      case DOUBLE, MINIMUM, MAXIMUM -> row.getDouble(at);
      case INT8 -> row.get(at);
      case INT16 -> row.getShort(at);
      case INT32 -> row.getInt(at);
      case INT64 -> (double) row.getLong(at);
      case UINT8 -> Byte.toUnsignedInt(row.get(at));
      case UINT16 -> Short.toUnsignedInt(row.getShort(at));
      case UINT32 -> (double) Integer.toUnsignedLong(row.getInt(at));
      case UINT64 -> unsigned(row.getLong(at));
    };
  }

  Combine combine() {
    return switch (this) {
      case MINIMUM -> Combine.MIN;
      case MAXIMUM -> Combine.MAX;
      default -> Combine.SUM;
    };
  }

  boolean isUnsigned() {
    return compareTo(UINT8) >= 0;
  }

  private static double unsigned(long bits) {
    if (bits >= 0) {
      return (double) bits;
    }
    return bits >= -NEGATIVE_COUNTS ? 0 : (double) bits + 0x1p64;
  }
}
