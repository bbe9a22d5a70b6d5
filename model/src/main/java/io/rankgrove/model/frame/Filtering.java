package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import java.util.BitSet;
import java.util.stream.IntStream;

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
    if (squash == Squash.NONE) {
      return frame.narrowed(
          rows, frame.graph(), IntStream.range(0, frame.graph().size()).toArray());
    }
    GraphBuilder.Numbered squashed =
        GraphSquasher.squash(frame.graph(), frame.rows().nodesOf(rows));
    GraphFrame result = frame.narrowed(rows, squashed.graph(), squashed.ids());
    return squash == Squash.UPDATE_INCLUSIVE ? result.updateInclusive() : result;
  }
}
