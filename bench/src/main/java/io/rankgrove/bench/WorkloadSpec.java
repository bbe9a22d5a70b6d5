package io.rankgrove.bench;

/** The size and shape of the jobs that a {@link Workload} generates. */
record WorkloadSpec(int jobs, int ranks, int nodes, Variety variety) {
  /** The best case: one job whose ranks all send the whole of one tree. */
  static final WorkloadSpec BASELINE = of(1_024, 1_000);

  enum Variety {
    SAME_TREE,
    /** The ranks share their labels, but hardly a path. */
    OWN_TREES,
    /** After the first round, a delta has a random tenth of the nodes, and their ancestors. */
    RANDOM_TENTHS,
    /** A delta has a value and a count for a few hundred of the {@link SampledPaths}. */
    SAMPLED,
    /** The job has run for a day, so its history has windows of every width. */
    LONG_HISTORY
  }

  static WorkloadSpec of(int ranks, int nodes) {
    return new WorkloadSpec(1, ranks, nodes, Variety.SAME_TREE);
  }

  WorkloadSpec with(Variety other) {
    return new WorkloadSpec(jobs, ranks, nodes, other);
  }
}
