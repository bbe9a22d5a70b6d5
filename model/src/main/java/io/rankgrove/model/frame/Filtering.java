package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import java.util.BitSet;

/** Keeps some of a frame's rows, and squashes the graph around them. */
final class Filtering {
  private Filtering() {}

  static GraphFrame filter(GraphFrame frame, BitSet rows, String criterion, Squash squash) {
    if (rows.isEmpty()) {
      throw new BadInputException(
              "nothing matches " + criterion + ", so the frame would be empty; loosen it")
          .asNoMatch();
    }
    return keep(frame, rows, squash);
  }

  static GraphFrame keep(GraphFrame frame, BitSet rows, Squash squash) {
    RowSource source = RowSource.of(frame).keeping(rows);
    if (squash == Squash.NONE) {
      return frame.moved(frame.graph(), source);
    }
    GraphBuilder.Numbered squashed =
        GraphSquasher.squash(frame.graph(), frame.rows().nodesOf(rows));
    GraphFrame result = frame.moved(squashed.graph(), source.toNodes(squashed.ids()));
    return squash == Squash.UPDATE_INCLUSIVE ? result.updateInclusive() : result;
  }
}
