package io.rankgrove.cli.web;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.rankgrove.cli.SharedService;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import java.time.Instant;
import java.util.stream.IntStream;

/**
 * A running job of 16 ranks. A step takes each 10 s: 1 in {@code main}, 1 in {@code solve}, and 8
 * in {@code flux} and {@code MPI_Barrier}, which are 2 and 6 but for the slow rank's 8 and 0.
 */
final class UnevenJob {
  static final int RANKS = 16;
  static final int SLOW_RANK = 11;

  private static final long STEP_NS = SECONDS.toNanos(10);
  private static final int FLUX = 2;
  private static final int BARRIER = 3;

  final String name = SharedService.newJob("uneven");

  private final long startNs =
      MILLISECONDS.toNanos(System.currentTimeMillis()) / STEP_NS * STEP_NS - 9 * STEP_NS;
  private int steps;

  /** Sends a step of every rank. From the second on, the tree has a further, empty call. */
  UnevenJob step() {
    SharedService.send(IntStream.range(0, RANKS).mapToObj(this::step).toArray(Fragment[]::new));
    steps++;
    return this;
  }

  /** When a step begins, counting from 0. */
  Instant startOfStep(int step) {
    return Instant.EPOCH.plusNanos(startNs + step * STEP_NS);
  }

  String address(String tab) {
    return "#/jobs/" + name + "/" + tab;
  }

  private Fragment step(int rank) {
    Shape.Builder shape = Shape.builder();
    int main = shape.add(Shape.ROOT, "main");
    shape.add(shape.add(main, "solve"), "flux");
    shape.add(main, "MPI_Barrier");
    double flux = rank == SLOW_RANK ? 8 : 2;
    double[] seconds = {1, 1, flux, 8 - flux};
    if (steps > 0) {
      shape.add(main, "adapt");
      seconds = new double[] {1, 1, flux, 8 - flux, 0};
    }
    return Fragment.builder(name, "test", steps)
        .rank(rank)
        .rankCount(RANKS)
        .host("node" + rank / 4)
        .span(startNs + steps * STEP_NS, startNs + (steps + 1) * STEP_NS)
        .openNode(rank == SLOW_RANK ? FLUX : BARRIER)
        .shape(shape.build())
        .columns(MetricColumn.of(Metric.exclusive("time", "sec"), seconds))
        .build();
  }
}
