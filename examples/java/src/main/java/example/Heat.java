package example;

import io.rankgrove.client.Recorder;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.query.Query;

/** Records the regions of a small heat solver, then queries its own profile. */
public final class Heat {
  private static final int STEPS = 50;

  private Heat() {}

  public static void main(String[] args) {
    LocalJob job = new LocalJob("heat");
    try (var recorder = Recorder.builder().job("heat").start(job);
        var main = recorder.region("main")) {
      simulate(recorder);
    }

    GraphFrame steps = job.frame().filter(Query.parse("MATCH (p)->(*) WHERE p.name = \"step\""));
    steps.forEachRow(
        row ->
            System.out.printf(
                "%s: %.0f calls, %.3f ms%n",
                String.join(" > ", steps.graph().path(row.nodeId())),
                row.value("laps.time"),
                1000 * row.value("time (inc)")));
  }

  private static void simulate(Recorder recorder) {
    double[] rod;
    try (var setUp = recorder.region("set up")) {
      rod = new double[100_000];
      rod[0] = 100;
    }
    for (int i = 0; i < STEPS; i++) {
      try (var step = recorder.region("step")) {
        sweep(recorder, rod, 1);
        sweep(recorder, rod, 2);
      }
    }
  }

  private static void sweep(Recorder recorder, double[] rod, int first) {
    try (var sweep = recorder.region("sweep")) {
      for (int i = first; i < rod.length - 1; i += 2) {
        rod[i] = (rod[i - 1] + rod[i + 1]) / 2;
      }
    }
  }
}
