package io.rankgrove.model.frame;

import java.util.Arrays;

/**
 * The rows that are kept of one location of a source, counted from its first. The locations after
 * it share the instance for as long as they keep the same nodes. It takes a bit per row.
 */
final class RowPattern {
  /** The source's position among those that are joined. */
  final int side;

  /** The number of kept rows. */
  final int size;

  private final RowSource source;
  private final int start;
  private final long[] kept;

  RowPattern(int side, RowSource source, int start, long[] kept) {
    this.side = side;
    this.source = source;
    this.start = start;
    this.kept = kept;
    size = Bits.count(kept);
  }

  boolean keeps(long[] rows) {
    return Arrays.equals(kept, rows);
  }

  /** Writes the kept rows, ascending, to the start of the array. */
  void writeRows(int[] rows) {
    Bits.writePositions(kept, rows, 0);
  }

  int newNode(int row) {
    return source.nodes()[source.rows().node(start + row)];
  }

  /** Sets the bit of each kept row's new node. */
  void markNewNodes(long[] nodes) {
    for (int word = 0; word < kept.length; word++) {
      for (long bits = kept[word]; bits != 0; bits &= bits - 1) {
        int node = newNode(word * Long.SIZE + Long.numberOfTrailingZeros(bits));
        nodes[node / Long.SIZE] |= 1L << node;
      }
    }
  }
}
