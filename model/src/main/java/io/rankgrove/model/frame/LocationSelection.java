package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.base.Walks;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Locale;
import java.util.function.ToIntFunction;

/** Narrows a frame to one rank or thread, and to the nodes that lead to its rows. */
final class LocationSelection {
  private LocationSelection() {}

  static GraphFrame select(
      GraphFrame frame, String dimension, ToIntFunction<Location> number, int wanted) {
    BitSet rows = frame.rows().at(location -> number.applyAsInt(location) == wanted);
    if (wanted < 0 || rows.isEmpty()) {
      throw absent(frame, dimension, number, wanted);
    }
    Graph graph = frame.graph();
    int[][] callers = graph.callers();
    BitSet kept = Walks.closure(frame.rows().nodesOf(rows), id -> callers[id], id -> true);
    GraphBuilder builder = new GraphBuilder();
    int[] handles = new int[graph.size()];
    kept.stream().forEach(id -> handles[id] = builder.add(graph.node(id)));
    for (int id : kept.stream().toArray()) {
      Arrays.stream(callers[id]).forEach(caller -> builder.link(handles[caller], handles[id]));
    }
    Arrays.stream(graph.roots()).filter(kept::get).forEach(id -> builder.markRoot(handles[id]));
    GraphBuilder.Numbered pruned = builder.build().through(handles);
    return frame.narrowed(rows, pruned.graph(), pruned.ids());
  }

  private static BadInputException absent(
      GraphFrame frame, String dimension, ToIntFunction<Location> number, int wanted) {
    int[] known =
        frame.rows().locations().stream()
            .mapToInt(number)
            .filter(n -> n != Location.MERGED)
            .distinct()
            .sorted()
            .toArray();
    String choices =
        switch (known.length) {
          case 0 -> "its rows are not told apart by " + dimension;
          case 1 -> "it has only " + dimension + " " + known[0];
          default ->
              String.format(
                  Locale.ROOT,
                  "it has %,d %ss, from %d to %d",
                  known.length,
                  dimension,
                  known[0],
                  known[known.length - 1]);
        };
    return new BadInputException(
        "the frame has no rows for " + dimension + " " + wanted + "; " + choices);
  }
}
