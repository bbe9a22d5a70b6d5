package io.rankgrove.model.frame;

import io.rankgrove.model.Node;
import java.util.function.Consumer;

/** One row of a frame, as predicates and formulas see it. */
public final class Row {
  private final GraphFrame frame;
  private final Location location;
  private final int index;

  private Row(GraphFrame frame, Location location, int index) {
    this.frame = frame;
    this.location = location;
    this.index = index;
  }

  static void forEach(GraphFrame frame, Consumer<Row> action) {
    Rows rows = frame.rows();
    for (int at = 0; at < rows.locations().size(); at++) {
      Location location = rows.locations().get(at);
      for (int row = rows.start(at); row < rows.end(at); row++) {
        action.accept(new Row(frame, location, row));
      }
    }
  }

  /** The position in {@link Rows} and in each {@link Column}. */
  public int index() {
    return index;
  }

  /** The id of the row's node in the frame's {@link Graph}. */
  public int nodeId() {
    return frame.rows().node(index);
  }

  public Node node() {
    return frame.graph().node(nodeId());
  }

  public String name() {
    return node().name();
  }

  public Location location() {
    return location;
  }

  /** The number in a {@link GraphFrame#column}; NaN if this row has none. */
  public double value(String column) {
    return frame.column(column).get(index);
  }
}
