package io.rankgrove.model.internal.heap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.Field;
import io.rankgrove.model.Layer;
import io.rankgrove.model.frame.Scope;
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
import org.junit.jupiter.api.Test;

class HeapHistoryTest {
  private static final int ROOM_FOR_THREE_NUMBERS = 36;
  private static final Cells ONE =
      new Cells(new int[] {0}, new EnumMap<>(Map.of(Field.VALUE, new double[] {1})));

  private final HeapHistory history =
      new HeapHistory(List.of(Fragments.TIME), ROOM_FOR_THREE_NUMBERS);

  @Test
  void pathsThatOutgrowTheirRoomAreRefusedAndTheSumsStay() {
    history.addCells(HistoryTable.SUMS, new Layer(1, 0, 0), 0, ONE);
    List.of(1, 2, 3).forEach(window -> history.addPaths(new Layer(0, 0, window), 0, ONE));
    history.movePaths(List.of(2, 3), 1);
    List.of(4, 5).forEach(window -> history.addPaths(new Layer(0, 0, window), 0, ONE));
    assertThat(read(HistoryTable.PATHS)).as("since the join made room").hasSize(3);

    history.addPaths(new Layer(0, 0, 6), 0, ONE);

    assertThatThrownBy(() -> read(HistoryTable.PATHS)).hasMessageContaining("-Xmx");
    assertThat(read(HistoryTable.SUMS)).hasSize(1);
  }

  private List<RankCells.Entry> read(HistoryTable table) {
    List<RankCells.Entry> entries = new ArrayList<>();
    history
        .part(new HeapStorage().part(Scope.ALL), new HistoryQuery(table, Interval.ALWAYS))
        .forEachRank(rank -> entries.addAll(rank.entries()));
    return entries;
  }
}
