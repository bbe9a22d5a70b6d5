package io.rankgrove.model.internal.history;

/** What a job's history keeps for each window of time, and how a reader is given it. */
public enum HistoryTable {
  /** Every metric, summed over ranks. Each window comes as a rank with the window's number. */
  SUMS,
  /** Each rank's {@link LoadCells work and waiting}, which come by window in the same way. */
  LOADS,
  /**
   * Each thread's time by call path. They come by rank, with a window's number as the layer's. A
   * rank with very many numbers comes in several portions in a row.
   */
  PATHS
}
