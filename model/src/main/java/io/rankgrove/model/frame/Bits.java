package io.rankgrove.model.frame;

import java.util.BitSet;
import java.util.function.IntPredicate;

/** Fills and reads bit sets a word at a time, as branches on measurements predict badly. */
final class Bits {
  private Bits() {}

  static BitSet where(int size, IntPredicate test) {
    long[] words = new long[words(size)];
    for (int word = 0; word < words.length; word++) {
      long bits = 0;
      int end = Math.min(size, (word + 1) * Long.SIZE);
      for (int index = word * Long.SIZE; index < end; index++) {
        bits |= (test.test(index) ? 1L : 0L) << index;
      }
      words[word] = bits;
    }
    return BitSet.valueOf(words);
  }

  /** How many words hold this many bits. */
  static int words(int bits) {
    return (bits + Long.SIZE - 1) / Long.SIZE;
  }

  static int count(long[] words) {
    int count = 0;
    for (long word : words) {
      count += Long.bitCount(word);
    }
    return count;
  }

  /** Writes the set bits, ascending, from an index on, and returns the index after the last. */
  static int writePositions(long[] words, int[] positions, int from) {
    int at = from;
    for (int word = 0; word < words.length; word++) {
      for (long bits = words[word]; bits != 0; bits &= bits - 1) {
        positions[at++] = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
      }
    }
    return at;
  }
}
