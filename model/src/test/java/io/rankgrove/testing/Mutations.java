package io.rankgrove.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Consumer;

/** Damages a valid Avro record: changed bytes, a cut, or a huge declared length. */
public final class Mutations {
  private static final long SMALL_HEAP_BYTES = 64L << 20;
  private static final int ROUNDS = 5_000;
  private static final long[] LENGTHS = {
    Integer.MAX_VALUE - 9, 1 << 28, 1L << 40, Long.MAX_VALUE, Long.MIN_VALUE, -(1 << 28)
  };

  private Mutations() {}

  public static byte[] of(byte[] valid, Random random) {
    int at = random.nextInt(valid.length);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(valid, 0, at);
    switch (random.nextInt(4)) {
      case 0 -> {
        return out.toByteArray();
      }
      case 1 -> writeAvroLong(out, LENGTHS[random.nextInt(LENGTHS.length)]);
      case 2 -> out.write(random.nextInt());
      default -> {}
    }
    out.writeBytes(Arrays.copyOfRange(valid, at + 1, valid.length));
    return out.toByteArray();
  }

  /** Asserts that a decoder reads the record, and reads or refuses each of many mutations of it. */
  public static void assertReadOrRefused(
      byte[] valid, Consumer<byte[]> decoder, Class<? extends RuntimeException> refusal) {
    assertThat(Runtime.getRuntime().maxMemory()).as("the heap").isLessThan(SMALL_HEAP_BYTES);
    decoder.accept(valid);
    Random random = new Random(20_260_102);
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      try {
        decoder.accept(of(valid, random));
      } catch (RuntimeException e) {
        if (!refusal.isInstance(e)) {
          throw e;
        }
        refused++;
      }
    }
    assertThat(refused).as("refused").isGreaterThan(ROUNDS / 5);
  }

  private static void writeAvroLong(ByteArrayOutputStream out, long number) {
    long rest = (number << 1) ^ (number >> 63);
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      out.write((int) (rest | 0x80));
    }
    out.write((int) rest);
  }
}
