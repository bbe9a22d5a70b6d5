package io.rankgrove.schemas.internal;

import java.util.Arrays;
import java.util.Random;

/** Damages a valid record: changed bytes, a cut, or a huge declared length. */
final class Mutations {
  private static final long[] LENGTHS = {
    Integer.MAX_VALUE - 9, 1 << 28, 1L << 40, Long.MAX_VALUE, Long.MIN_VALUE, -(1 << 28)
  };

  private Mutations() {}

  static byte[] of(byte[] valid, Random random) {
    int at = random.nextInt(valid.length);
    byte[] head = Arrays.copyOf(valid, at);
    byte[] tail = Arrays.copyOfRange(valid, at + 1, valid.length);
    AvroWriter out = new AvroWriter().writeRaw(head);
    return switch (random.nextInt(4)) {
      case 0 -> head;
      case 1 -> out.writeLong(LENGTHS[random.nextInt(LENGTHS.length)]).writeRaw(tail).toBytes();
      case 2 -> out.writeRaw(tail).toBytes();
      default -> out.writeRaw(new byte[] {(byte) random.nextInt()}).writeRaw(tail).toBytes();
    };
  }
}
