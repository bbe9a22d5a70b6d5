package io.rankgrove.model.frame;

import java.util.BitSet;
import java.util.function.IntPredicate;

/** Fills and reads bit sets a word at a time, since tests on measurements defeat prediction. */
final class Bits {
  private Bits() {}

  static BitSet where(int size, IntPredicate test) {
    long[] words = new long[(size + Long.SIZE - 1) / Long.SIZE];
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

  /** The set bits, ascending. */
  static int[] positions(BitSet set) {
    int[] positions = new int[set.cardinality()];
    long[] words = set.toLongArray();
    int count = 0;
    for (int word = 0; word < words.length; word++) {
      for (long bits = words[word]; bits != 0; bits &= bits - 1) {
        positions[count++] = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
      }
    }
    return positions;
  }
}
