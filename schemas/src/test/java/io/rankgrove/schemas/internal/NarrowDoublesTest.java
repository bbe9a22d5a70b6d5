package io.rankgrove.schemas.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NarrowDoublesTest {
  private static byte[] written(double... numbers) {
    return new AvroWriter(1).writeNarrowDoubles(numbers).writeInt(42).toBytes();
  }

  @Test
  void everyBitComesBackAtEveryWidth() {
    Random random = new Random(1);
    for (int zeroBits = 0; zeroBits < Long.SIZE; zeroBits++) {
      int shift = zeroBits;
      double[] numbers =
          random
              .longs(random.nextInt(20))
              .mapToDouble(bits -> Double.longBitsToDouble(bits << shift))
              .filter(number -> !Double.isNaN(number))
              .toArray();

      AvroReader in = new AvroReader(written(numbers));

      assertThat(in.readNarrowDoubles()).containsExactly(numbers);
      assertThat(in.readInt()).isEqualTo(42);
    }
  }

  @Test
  void countsTakeThreeBytesAlsoWhereSomeAreAbsent() {
    double[] counts =
        IntStream.range(0, 1_000).mapToDouble(i -> i % 7 == 0 ? Double.NaN : i).toArray();

    byte[] bytes = written(counts);

    assertThat(bytes.length).isLessThan(3_020);
    assertThat(Arrays.equals(new AvroReader(bytes).readNarrowDoubles(), counts)).isTrue();
  }
}
