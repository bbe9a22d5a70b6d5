package io.rankgrove.model.internal.history;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Field;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.Load;
import java.util.EnumMap;
import java.util.Map;

/**
 * The work and waiting of one thread of some ranks in one window, in a time metric's raw unit. They
 * are cells with ranks in place of nodes, so that they are added up, stored and sent like any
 * others.
 */
public record LoadCells(Cells cells) {
  private static final Map<Load, Field> FIELDS =
      Map.of(Load.WORK, Field.VALUE, Load.WAITING, Field.SUM, Load.MIXED, Field.COUNT);
  private static final Field EXCHANGING = Field.SUM_OF_SQUARES;
  private static final Field UNTIL = Field.MAX;

  /** Takes the times by the ordinals of {@link Load}. */
  static LoadCells of(int rank, double[] times, double exchanging, long untilMs) {
    Map<Field, double[]> fields = new EnumMap<>(Field.class);
    FIELDS.forEach((load, field) -> fields.put(field, new double[] {times[load.ordinal()]}));
    fields.put(EXCHANGING, new double[] {exchanging});
    fields.put(UNTIL, new double[] {(double) untilMs});
    return new LoadCells(new Cells(new int[] {rank}, fields));
  }

  /** Whether cells from outside have the fields that loads need. */
  public boolean isWhole() {
    return cells.fields().keySet().containsAll(FIELDS.values())
        && cells.fields().containsKey(EXCHANGING)
        && cells.fields().containsKey(UNTIL);
  }

  public int[] ranks() {
    return cells.nodes();
  }

  public double[] times(Load load) {
    return requireNonNull(cells.fields().get(FIELDS.get(load)));
  }

  /** The part of the waiting that shows a thread to be the one that synchronises. */
  public double[] exchanging() {
    return requireNonNull(cells.fields().get(EXCHANGING));
  }

  /** For each rank, the end of the newest delta that reaches into the window. */
  public double[] untilMs() {
    return requireNonNull(cells.fields().get(UNTIL));
  }
}
