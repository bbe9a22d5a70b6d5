package io.rankgrove.server.demo;

import io.rankgrove.client.FragmentSink;
import io.rankgrove.client.Recorder;
import io.rankgrove.client.Region;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Heat spreading through a plate, by Jacobi relaxation, under the recorder. Threads stand in for
 * ranks, each with a recorder and workers of its own. One rank is given more rows than the others,
 * which then wait for it.
 */
public final class HeatPlate {
  public static final int RANKS = 4;
  public static final int WORKERS = 2;
  public static final int SLOW_RANK = 2;

  private static final int STEPS = 50;
  private static final int COLUMNS = 2_048;
  private static final int ROWS_PER_RANK = 128;
  private static final int EXTRA_ROWS = 3 * ROWS_PER_RANK;
  private static final double EDGE_TEMPERATURE = 100;

  private final String job;
  private final FragmentSink sink;

  /** Steps read one and write the other in turn. The barrier orders that between ranks. */
  private final double[][][] plates = new double[2][firstRow(RANKS) + 1][COLUMNS];

  private final Phaser barrier = new Phaser(RANKS);

  private HeatPlate(String job, FragmentSink sink) {
    this.job = job;
    this.sink = sink;
  }

  /** Runs every rank to its end. */
  public static void run(String job, FragmentSink sink) {
    HeatPlate plate = new HeatPlate(job, sink);
    inParallel(RANKS, task -> new Thread(task).start(), plate::runRank);
  }

  private void runRank(int rank) {
    ExecutorService workers = Executors.newFixedThreadPool(WORKERS);
    try (Recorder recorder = Recorder.builder().job(job).rank(rank).rankCount(RANKS).start(sink);
        Region main = recorder.region("main")) {
      try (Region setup = recorder.region("set up")) {
        for (int row = firstRow(rank); row < firstRow(rank + 1); row++) {
          plates[0][row][0] = EDGE_TEMPERATURE;
          plates[1][row][0] = EDGE_TEMPERATURE;
        }
      }
      try (Region solve = recorder.region("solve")) {
        for (int step = 0; step < STEPS; step++) {
          step(rank, step, recorder, recorder.wrap(workers));
        }
      }
    } finally {
      barrier.arriveAndDeregister();
      workers.shutdown();
    }
  }

  private void step(int rank, int step, Recorder recorder, Executor workers) {
    try (Region wait = recorder.region("barrier")) {
      barrier.arriveAndAwaitAdvance();
    }
    int rows = (firstRow(rank + 1) - firstRow(rank)) / WORKERS;
    try (Region sweep = recorder.region("sweep")) {
      inParallel(
          WORKERS,
          workers,
          worker -> {
            try (Region relax = recorder.region("relax rows")) {
              relax(plates[step % 2], plates[1 - step % 2], firstRow(rank) + worker * rows, rows);
            }
          });
    }
  }

  private static void relax(double[][] from, double[][] to, int firstRow, int rows) {
    for (int y = firstRow; y < firstRow + rows; y++) {
      for (int x = 1; x < COLUMNS - 1; x++) {
        to[y][x] = (from[y - 1][x] + from[y + 1][x] + from[y][x - 1] + from[y][x + 1]) / 4;
      }
    }
  }

  private static int firstRow(int rank) {
    return 1 + rank * ROWS_PER_RANK + (rank > SLOW_RANK ? EXTRA_ROWS : 0);
  }

  private static void inParallel(int count, Executor executor, IntConsumer task) {
    IntStream.range(0, count)
        .mapToObj(i -> CompletableFuture.runAsync(() -> task.accept(i), executor))
        .toList()
        .forEach(CompletableFuture::join);
  }
}
