package io.rankgrove.model.frame;

import java.util.List;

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

  public boolean hasRanks() {
    return locations.stream().anyMatch(location -> location.rank() != Location.MERGED);
  }

  public boolean hasThreads() {
    return locations.stream().anyMatch(location -> location.thread() != Location.MERGED);
  }
}
