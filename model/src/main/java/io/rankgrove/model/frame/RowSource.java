package io.rankgrove.model.frame;

import java.util.BitSet;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The rows to copy into a new frame, and where each goes.
 *
 * @param kept the rows that go there
 * @param nodes for each old node id of a kept row, the new one
 * @param locations for each old location, the new one
 */
record RowSource(Rows rows, BitSet kept, int[] nodes, UnaryOperator<Location> locations) {
  /** All of a frame's rows, staying where they are. */
  static RowSource of(GraphFrame frame) {
    int[] sameNodes = IntStream.range(0, frame.graph().size()).toArray();
    return new RowSource(frame.rows(), frame.rows().all(), sameNodes, UnaryOperator.identity());
  }

  RowSource keeping(BitSet only) {
    return new RowSource(rows, only, nodes, locations);
  }

  RowSource toNodes(int[] newIds) {
    return new RowSource(rows, kept, newIds, locations);
  }

  RowSource toLocations(UnaryOperator<Location> newLocations) {
    return new RowSource(rows, kept, nodes, newLocations);
  }
}
