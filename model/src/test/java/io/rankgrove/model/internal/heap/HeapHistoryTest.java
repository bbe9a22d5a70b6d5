package io.rankgrove.model.internal.heap;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Field;
import io.rankgrove.model.Layer;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.testing.Fragments;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeapHistoryTest {
  private static final int ROOM_FOR_THREE_NUMBERS = 36;
  private static final Cells ONE =
      new Cells(new int[] {0}, new EnumMap<>(Map.of(Field.VALUE, new double[] {1})));

  private final HeapHistory history =
      new HeapHistory(List.of(Fragments.TIME), ROOM_FOR_THREE_NUMBERS);

  @Test
  void pathsThatOutgrowTheirRoomGetWiderWindowsAndLoseNothing() {
    history.saveExtent(new HistoryExtent(0, 120_000, false, 0, 0));
    IntStream.range(0, 3).forEach(window -> history.addPaths(new Layer(0, 0, window), 0, ONE));
    assertThat(paths()).containsExactly("0: 1.0", "1: 1.0", "2: 1.0");

    IntStream.range(3, 13).forEach(window -> history.addPaths(new Layer(0, 0, window), 0, ONE));
    assertThat(paths()).containsExactly("0: 6.0", "6: 6.0", "12: 1.0");

    IntStream.range(13, 24).forEach(window -> history.addPaths(new Layer(0, 0, window), 0, ONE));
    assertThat(paths()).containsExactly("0: 24.0");
    assertThat(history.extent().windowAt(HistoryTable.PATHS, 0).lengthMs()).isEqualTo(300_000);
    assertThat(history.extent().windowAt(HistoryTable.LOADS, 0).lengthMs()).isEqualTo(5_000);
  }

  @Test
  void theWidestWindowsAreKeptWhateverTheirSize() {
    history.saveExtent(new HistoryExtent(0, 5_000, false, 0, 0));

    IntStream.range(0, 9).forEach(rank -> history.addPaths(new Layer(rank, 0, 0), 0, ONE));

    assertThat(paths()).hasSize(9).containsOnly("0: 1.0");
  }

  private List<String> paths() {
    return read(HistoryTable.PATHS).stream()
        .map(entry -> entry.layer().number() + ": " + entry.cells().values()[0])
        .toList();
  }

  private List<RankCells.Entry> read(HistoryTable table) {
    List<RankCells.Entry> entries = new ArrayList<>();
    history
        .part(new HeapStorage().part(Scope.ALL), new HistoryQuery(table, Interval.ALWAYS))
        .forEachRank(rank -> entries.addAll(rank.entries()));
    return entries;
  }
}
