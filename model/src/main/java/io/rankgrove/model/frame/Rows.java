package io.rankgrove.model.frame;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * Which node and location each row of a frame belongs to. Immutable.
 *
 * <p>Rows are grouped by ascending location, and within a location they ascend by node id. A walk
 * over one thread's tree is therefore a pass over consecutive rows.
 */
public final class Rows {
  private final List<Location> locations;
  private final int[] starts;
  private final int[] nodes;

  /**
   * Takes ownership of the arrays.
   *
   * @param starts the first row of each location, then the number of rows
   * @param nodes the node id of each row
   */
  public Rows(List<Location> locations, int[] starts, int[] nodes) {
    this.locations = List.copyOf(locations);
    this.starts = starts;
    this.nodes = nodes;
  }

  public int size() {
    return nodes.length;
  }

  public List<Location> locations() {
    return locations;
  }

  /** The first row of the location at this position in {@link #locations}. */
  public int start(int location) {
    return starts[location];
  }

  /** One past the last row of the location at this position in {@link #locations}. */
  public int end(int location) {
    return starts[location + 1];
  }

  public int node(int row) {
    return nodes[row];
  }

  /** The nodes that have at least one of these rows. */
  public BitSet nodesOf(BitSet rows) {
    BitSet found = new BitSet();
    for (int row = rows.nextSetBit(0); row >= 0; row = rows.nextSetBit(row + 1)) {
      if (!found.get(nodes[row])) {
        found.set(nodes[row]);
      }
    }
    return found;
  }

  /** All rows of these nodes. */
  public BitSet ofNodes(BitSet ids) {
    return where(size(), row -> ids.get(nodes[row]));
  }

  /** Sets the bits without a branch, since tests on measurements cannot be predicted. */
  static BitSet where(int size, IntPredicate test) {
    long[] words = new long[(size + Long.SIZE - 1) / Long.SIZE];
    for (int row = 0; row < size; row++) {
      words[row / Long.SIZE] |= (test.test(row) ? 1L : 0L) << row;
    }
    return BitSet.valueOf(words);
  }

  /** Every row. */
  public BitSet all() {
    BitSet all = new BitSet(size());
    all.set(0, size());
    return all;
  }

  /** The rows of the locations that pass a test. */
  public BitSet at(Predicate<Location> test) {
    BitSet found = new BitSet(size());
    for (int location = 0; location < locations.size(); location++) {
      found.set(start(location), end(location), test.test(locations.get(location)));
    }
    return found;
  }

  public boolean hasRanks() {
    return locations.stream().anyMatch(location -> location.rank() != Location.MERGED);
  }

  public boolean hasThreads() {
    return locations.stream().anyMatch(location -> location.thread() != Location.MERGED);
  }
}
