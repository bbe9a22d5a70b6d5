package io.rankgrove.model.internal.saved;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.split.FragmentSizes;
import io.rankgrove.model.internal.tree.Cells;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Cuts the windows of one thread's paths into pieces. A piece names its nodes once for all windows,
 * since their texts are several times the size of a window's numbers.
 */
final class RankWindowsSaver {
  /** A position, a value and laps. */
  private static final int CELL_BYTES = 21;

  private static final int WINDOW_BYTES = 32;

  private final HistoryExtent extent;
  private final Subtrees subtrees;
  private final JobSaver.PieceSizes sizes;
  private final Consumer<SavedPiece> pieces;

  RankWindowsSaver(
      HistoryExtent extent,
      Subtrees subtrees,
      JobSaver.PieceSizes sizes,
      Consumer<SavedPiece> pieces) {
    this.extent = extent;
    this.subtrees = subtrees;
    this.sizes = sizes;
    this.pieces = pieces;
  }

  /** Takes a fragment that names the thread, and its windows of one metric. */
  void save(Fragment.Builder thread, List<RankCells.Entry> windows) {
    Deque<List<RankCells.Entry>> left = new ArrayDeque<>(List.of(windows));
    while (!left.isEmpty()) {
      List<RankCells.Entry> some = left.pop();
      IntSummaryStatistics ids =
          some.stream().flatMapToInt(e -> IntStream.of(e.cells().nodes())).summaryStatistics();
      Fragment nodes = thread.shape(subtrees.shapeOf(some)).build();
      long numberBytes = ids.getCount() * CELL_BYTES + (long) some.size() * WINDOW_BYTES;
      boolean fits =
          numberBytes <= sizes.targetBytes()
              && numberBytes + FragmentSizes.of(nodes) <= sizes.maxBytes();
      if (fits || ids.getMin() == ids.getMax()) {
        pieces.accept(
            new SavedPiece.RankWindows(
                extent, some.get(0).metric(), nodes, some.stream().map(this::window).toList()));
      } else {
        int middle = ids.getMax() - (ids.getMax() - ids.getMin()) / 2;
        left.push(between(some, middle, Integer.MAX_VALUE));
        left.push(between(some, 0, middle));
      }
    }
  }

  private SavedPiece.RankWindow window(RankCells.Entry entry) {
    return new SavedPiece.RankWindow(
        entry.layer().number() * Interval.TICK_MS, subtrees.byPosition(entry.cells()));
  }

  private static List<RankCells.Entry> between(List<RankCells.Entry> entries, int from, int to) {
    return entries.stream()
        .map(
            entry ->
                new RankCells.Entry(
                    entry.layer(),
                    entry.metric(),
                    entry.cells().slice(indexOf(entry.cells(), from), indexOf(entry.cells(), to))))
        .filter(entry -> entry.cells().size() > 0)
        .toList();
  }

  private static int indexOf(Cells cells, int id) {
    int found = Arrays.binarySearch(cells.nodes(), id);
    return found < 0 ? -found - 1 : found;
  }
}
