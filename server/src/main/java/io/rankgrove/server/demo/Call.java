package io.rankgrove.server.demo;

import java.util.List;

/** A region of a made-up program: work of its own, then the regions that it calls. */
record Call(String label, Kind kind, Cost cost, int everySteps, List<Call> callees) {
  /** Who does a region's own work, and what a timeline calls it. */
  enum Kind {
    /** The main thread alone. It sends no time ranges, so the rank looks idle. */
    SERIAL(""),
    /** Every thread of the rank. */
    THREADED("compute"),
    FILES("io"),
    /** The main thread, once every rank has come. */
    COLLECTIVE("mpi"),
    /** The main thread, while the others compute the next region. */
    IN_BACKGROUND("mpi");

    final String category;

    Kind(String category) {
      this.category = category;
    }
  }

  /** The milliseconds of one call, before noise. */
  interface Cost {
    double ms(int rank, int step);
  }

  static Call of(String label, Call... callees) {
    return new Call(label, Kind.SERIAL, (rank, step) -> 0.4, 1, List.of(callees));
  }

  static Call of(String label, Kind kind, double ms) {
    return of(label, kind, (rank, step) -> ms);
  }

  static Call of(String label, Kind kind, Cost cost) {
    return new Call(label, kind, cost, 1, List.of());
  }

  /** Runs only in the last of each so many steps. */
  Call every(int steps) {
    return new Call(label, kind, cost, steps, callees);
  }

  Call atStartOnly() {
    return every(0);
  }

  boolean runsIn(int step) {
    return everySteps == 0 ? step == 0 : (step + 1) % everySteps == 0;
  }
}
