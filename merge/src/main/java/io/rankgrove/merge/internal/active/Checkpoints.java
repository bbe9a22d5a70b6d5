package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.active.PendingOffsets.Target;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.LongSupplier;

/**
 * Decides when sums on the heap are written to the store, and keeps the offsets that stand in for
 * them until then. Each set of sums has checkpoints of its own, spread evenly, so that no commit
 * has a whole job to write.
 */
final class Checkpoints {
  /** A checkpoint costs about as much as merging four fragments, and a replay reads this many. */
  static final int EVERY_FRAGMENTS = 16;

  /** Sums that are written together. */
  abstract static class Unit {
    private final Target target;
    private long[] offsets = new long[4];
    private int pending;
    private int fragmentsLeft;

    /** How many sixteenths of the longest wait it has until its next checkpoint. */
    private int waitShare;

    private long dueMs;
    private long ticket;

    /** The first checkpoint comes early by a part of the interval, which the seed chooses. */
    Unit(Target target, int seed) {
      this.target = target;
      fragmentsLeft = 1 + Math.floorMod(seed, EVERY_FRAGMENTS);
      waitShare = fragmentsLeft;
    }

    /** Writes all that was added since the last call. */
    abstract void write();

    int fragmentsPerCheckpoint() {
      return EVERY_FRAGMENTS;
    }

    final boolean isPending() {
      return pending > 0;
    }
  }

  private final PendingOffsets offsets;
  private final long withinMs;
  private final LongSupplier clockMs;
  private final NavigableSet<Unit> byTime =
      new TreeSet<>(
          Comparator.<Unit>comparingLong(unit -> unit.dueMs)
              .thenComparingLong(unit -> unit.ticket));

  private long tickets;
  private boolean writesAtOnce;

  Checkpoints(PendingOffsets offsets, Duration within, LongSupplier clockMs) {
    withinMs = within.toMillis();
    this.offsets = offsets;
    this.clockMs = clockMs;
  }

  /**
   * Notes that all of a record's numbers have been added to the unit, and writes it if that is due.
   *
   * @param startsFragment false for the further parts of a fragment
   */
  void added(Unit unit, long offset, boolean startsFragment) {
    if ((startsFragment && --unit.fragmentsLeft <= 0)
        || writesAtOnce
        || !offsets.add(unit.target, offset)) {
      write(unit);
      return;
    }
    if (unit.pending == 0) {
      unit.dueMs = clockMs.getAsLong() + withinMs * unit.waitShare / EVERY_FRAGMENTS;
      unit.ticket = tickets++;
      byTime.add(unit);
    } else if (unit.pending == unit.offsets.length) {
      unit.offsets = Arrays.copyOf(unit.offsets, 2 * unit.pending);
    }
    unit.offsets[unit.pending++] = offset;
  }

  void write(Unit unit) {
    unit.write();
    forget(unit);
    unit.fragmentsLeft = unit.fragmentsPerCheckpoint();
    unit.waitShare = EVERY_FRAGMENTS;
  }

  /** For sums that will never be needed again. */
  void forget(Unit unit) {
    if (unit.pending > 0) {
      byTime.remove(unit);
      for (int i = 0; i < unit.pending; i++) {
        offsets.remove(unit.target, unit.offsets[i]);
      }
      unit.pending = 0;
    }
  }

  /** Writes the unit that has waited longest, if its time has come. */
  boolean writeOneDue() {
    boolean due =
        !byTime.isEmpty() && (writesAtOnce || byTime.first().dueMs <= clockMs.getAsLong());
    if (due) {
      write(byTime.first());
    }
    return due;
  }

  boolean isEmpty() {
    return byTime.isEmpty();
  }

  /** Makes every unit due, from now on. */
  void writeAtOnce() {
    writesAtOnce = true;
  }
}
