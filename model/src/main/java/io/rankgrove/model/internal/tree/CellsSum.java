package io.rankgrove.model.internal.tree;

import io.rankgrove.model.Combine;
import java.util.ArrayList;
import java.util.List;

/**
 * Adds up any number of {@link Cells}. Nodes that the latest run has are added in place. Others are
 * merged only with runs of a like size, so that many different trees cost n log n and not n
 * squared.
 */
public final class CellsSum {
  private final Combine combine;
  private final List<Cells> runs = new ArrayList<>(2);
  private boolean ownsLastRun;

  public CellsSum(Combine combine) {
    this.combine = combine;
  }

  /** May keep the given arrays, and never changes them. */
  public void add(Cells cells) {
    if (!tryAbsorb(cells)) {
      append(cells, false);
    }
  }

  /** For number arrays that the caller will overwrite. */
  public void addCopy(Cells cells) {
    if (!tryAbsorb(cells)) {
      append(cells.copy(), true);
    }
  }

  private boolean tryAbsorb(Cells cells) {
    return ownsLastRun && fromEnd(0).tryAbsorb(cells, 0, cells.size(), combine);
  }

  private void append(Cells cells, boolean owned) {
    runs.add(cells);
    ownsLastRun = owned;
    while (runs.size() > 1 && fromEnd(1).size() <= 2L * fromEnd(0).size()) {
      mergeLastTwo();
    }
  }

  /** The sum so far, which later additions leave as it is. At least one must have been added. */
  public Cells total() {
    while (runs.size() > 1) {
      mergeLastTwo();
    }
    ownsLastRun = false;
    return runs.get(0);
  }

  /** How many numbers are held. */
  public long numbers() {
    long numbers = 0;
    for (Cells run : runs) {
      numbers += (long) run.size() * run.fields().size();
    }
    return numbers;
  }

  private void mergeLastTwo() {
    Cells last = runs.remove(runs.size() - 1);
    runs.set(runs.size() - 1, fromEnd(0).plus(last, combine));
    ownsLastRun = true;
  }

  private Cells fromEnd(int distance) {
    return runs.get(runs.size() - 1 - distance);
  }
}
