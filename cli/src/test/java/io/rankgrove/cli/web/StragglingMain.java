package io.rankgrove.cli.web;

import io.rankgrove.client.Recorder;
import io.rankgrove.client.Region;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Phaser;
import java.util.concurrent.locks.LockSupport;

/**
 * Four recorded ranks that solve and meet at a barrier. Rank 2 is slow once the file "straggle" is
 * in the given directory, and the file "stop" ends the run.
 */
public final class StragglingMain {
  private static final int RANKS = 4;
  private static final long STEP_NS = 10_000_000;

  private StragglingMain() {}

  public static void main(String[] arguments) {
    Path signals = Path.of(arguments[0]);
    Phaser barrier = new Phaser(RANKS);
    for (int i = 0; i < RANKS; i++) {
      int rank = i;
      new Thread(() -> run(rank, barrier, signals)).start();
    }
    while (!Files.exists(signals.resolve("stop"))) {
      LockSupport.parkNanos(STEP_NS);
    }
    barrier.forceTermination();
  }

  private static void run(int rank, Phaser barrier, Path signals) {
    try (Recorder recorder = Recorder.builder().rank(rank).rankCount(RANKS).start();
        Region main = recorder.region("main")) {
      while (!barrier.isTerminated()) {
        boolean slow = rank == 2 && Files.exists(signals.resolve("straggle"));
        try (Region solve = recorder.region("solve")) {
          LockSupport.parkNanos(slow ? 10 * STEP_NS : STEP_NS);
        }
        try (Region waiting = recorder.region("barrier")) {
          barrier.arriveAndAwaitAdvance();
        }
      }
    }
  }
}
