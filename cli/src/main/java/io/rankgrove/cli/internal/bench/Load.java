package io.rankgrove.cli.internal.bench;

/** The size and kind of the jobs that a {@link Workload} plays. */
record Load(int jobs, int ranks, int nodes, Variety variety) {
  /** The kind case: one job whose ranks all send the whole of one tree. */
  static final Load KIND = of(1_024, 1_000);

  enum Variety {
    SAME_TREE,
    /** The ranks share their labels, but hardly a path. */
    OWN_TREES,
    /** After the first round, a delta has a random tenth of the nodes, and their ancestors. */
    RANDOM_TENTHS,
    /** The job has run for a day, so its history has windows of every width. */
    LONG_HISTORY
  }

  static Load of(int ranks, int nodes) {
    return new Load(1, ranks, nodes, Variety.SAME_TREE);
  }

  Load with(Variety other) {
    return new Load(jobs, ranks, nodes, other);
  }
}
