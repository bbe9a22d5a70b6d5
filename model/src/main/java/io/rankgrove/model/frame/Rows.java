package io.rankgrove.model.frame;

import io.rankgrove.model.Internal;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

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
  @Internal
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
  @Internal
  public BitSet nodesOf(BitSet rows) {
    BitSet found = new BitSet();
    BitSet places = new BitSet();
    for (int at = locations.size() - 1; at >= 0; at--) {
      places.or(rows.get(start(at), end(at)));
      if (!repeats(at)) {
        for (int place = places.nextSetBit(0); place >= 0; place = places.nextSetBit(place + 1)) {
          found.set(nodes[start(at) + place]);
        }
        places.clear();
      }
    }
    return found;
  }

  /** All rows of these nodes. */
  @Internal
  public BitSet ofNodes(BitSet ids) {
    return Bits.where(size(), row -> ids.get(nodes[row]));
  }

  /** The rows that went into some of these, which a reduction left on the same graph. */
  BitSet behind(Rows reduced, BitSet some) {
    Map<Location, BitSet> nodesAt = new HashMap<>();
    for (int at = 0; at < reduced.locations.size(); at++) {
      BitSet ids = new BitSet();
      IntStream.range(reduced.start(at), reduced.end(at))
          .filter(some::get)
          .forEach(row -> ids.set(reduced.node(row)));
      nodesAt.put(reduced.locations.get(at), ids);
    }
    BitSet found = new BitSet(size());
    for (int at = 0; at < locations.size(); at++) {
      BitSet ids = new BitSet();
      for (Collapse over : Collapse.values()) {
        ids.or(nodesAt.getOrDefault(over.apply(locations.get(at), false), ids));
      }
      for (int row = start(at); row < end(at); row++) {
        found.set(row, ids.get(nodes[row]));
      }
    }
    return found;
  }

  /** Whether the location at this position has rows for the same nodes as the one before it. */
  boolean repeats(int location) {
    return location > 0
        && Arrays.equals(
            nodes, start(location - 1), end(location - 1), nodes, start(location), end(location));
  }

  /** Every row. */
  @Internal
  public BitSet all() {
    BitSet all = new BitSet(size());
    all.set(0, size());
    return all;
  }

  /** The rows of the locations that pass a test. */
  @Internal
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
