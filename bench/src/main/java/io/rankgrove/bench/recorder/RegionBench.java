package io.rankgrove.bench.recorder;

import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.cli.internal.TemporaryDirectory;
import io.rankgrove.client.FragmentSink;
import io.rankgrove.client.Recorder;
import io.rankgrove.client.Region;
import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.model.internal.base.OperationFailedException;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Entering and leaving a region of the Java recorder, beside reading its clock twice. */
public final class RegionBench implements BenchSection {
  private static final int CALLS = 1_000_000;
  private static final int WARM_UP_ROUNDS = 5;
  private static final int MEASURED_ROUNDS = 11;
  private static final String[] LABELS = {
    "read", "halo", "solve", "norm", "reduce", "update", "check", "write"
  };

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException {
    progress.accept("entering and leaving regions");
    double[] regionNs = new double[MEASURED_ROUNDS];
    double[] clockNs = new double[MEASURED_ROUNDS];
    try (TemporaryDirectory spool = TemporaryDirectory.create("rankgrove-bench");
        FragmentSink sink = FragmentSink.spool(spool.path());
        Recorder recorder = Recorder.builder().job("bench").start(sink);
        Region main = recorder.region("main")) {
      for (int round = -WARM_UP_ROUNDS; round < MEASURED_ROUNDS; round++) {
        regionNs[Math.max(0, round)] = nsPerRegion(recorder);
        clockNs[Math.max(0, round)] = nsPerTwoReads();
      }
    }
    double region = Aggregate.MEDIAN.apply(regionNs);
    double clock = Aggregate.MEDIAN.apply(clockNs);
    return List.of(
        new Figure("regions.enterAndLeaveNs", "Entering and leaving a region", region, "ns"),
        new Figure("regions.twoClockReadsNs", "Reading the clock twice", clock, "ns"),
        new Figure("regions.extraNs", "A region's cost beyond the clock", region - clock, "ns"));
  }

  private static double nsPerRegion(Recorder recorder) {
    long startNs = System.nanoTime();
    for (int call = 0; call < CALLS; call++) {
      recorder.region(LABELS[call % LABELS.length]).close();
    }
    return (double) (System.nanoTime() - startNs) / CALLS;
  }

  private static double nsPerTwoReads() {
    long startNs = System.nanoTime();
    long betweenNs = 0;
    for (int call = 0; call < CALLS; call++) {
      betweenNs -= System.nanoTime();
      betweenNs += System.nanoTime();
    }
    long elapsedNs = System.nanoTime() - startNs;
    if (betweenNs < 0 || betweenNs > elapsedNs) {
      throw new OperationFailedException("this machine's clock runs backwards");
    }
    return (double) elapsedNs / CALLS;
  }
}
