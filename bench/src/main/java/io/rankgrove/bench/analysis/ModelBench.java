package io.rankgrove.bench.analysis;

import com.sun.management.ThreadMXBean;
import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.model.scaling.internal.Analysis;
import io.rankgrove.model.scaling.internal.Estimator;
import io.rankgrove.model.scaling.internal.Finding;
import io.rankgrove.model.scaling.internal.Findings;
import io.rankgrove.model.scaling.internal.MetricSelection;
import io.rankgrove.model.scaling.internal.ValueTable;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;

/** Models and ranks many call paths with planted terms, by the CPU time of one thread. */
public final class ModelBench implements BenchSection {
  private static final int PATHS = 1_000;
  private static final double[] RANKS = {4, 8, 16, 32, 64};
  private static final int REPETITIONS = 5;
  private static final double NOISE = 0.001;
  private static final int WARM_UP_SAMPLES = 30;
  private static final int SAMPLES = 21;

  @Override
  public List<Figure> run(Consumer<String> progress) {
    progress.accept(String.format(Locale.ROOT, "%,d paths at %d points", PATHS, RANKS.length));
    ValueTable values = plantedValues();
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    double[] timesMs = new double[SAMPLES];
    for (int sample = -WARM_UP_SAMPLES; sample < SAMPLES; sample++) {
      long startNs = threads.getCurrentThreadCpuTime();
      Findings findings =
          new Analysis(Estimator.MEAN, false, 0, Map.of(), false)
              .of(values.experiment(new MetricSelection(List.of(), false, false)));
      timesMs[Math.max(0, sample)] = (threads.getCurrentThreadCpuTime() - startNs) / 1e6;
      check(findings);
    }
    return List.of(
        new Figure(
            "model.cpuMs",
            String.format(Locale.ROOT, "model %,d paths at %d points", PATHS, RANKS.length),
            Aggregate.MEDIAN.apply(timesMs),
            "ms of CPU"));
  }

  /** A path is named after its exponent, and then its number. */
  private static ValueTable plantedValues() {
    Random random = new Random(PATHS);
    ValueTable table = new ValueTable(Limits.DEFAULT);
    table.begin("the benchmark", List.of("p"));
    for (int path = 0; path < PATHS; path++) {
      int exponent = 1 + path % 3;
      double coefficient = 1 + random.nextDouble();
      for (double ranks : RANKS) {
        double value = 10 + coefficient * Math.pow(ranks, exponent);
        table.add(
            List.of("p^" + exponent, "path" + path),
            "time",
            new double[] {ranks},
            random.doubles(REPETITIONS, value * (1 - NOISE), value * (1 + NOISE)).toArray());
      }
    }
    return table;
  }

  /** Noise may tip a path to a neighbouring term, but only a few. */
  private static void check(Findings findings) {
    int found = 0;
    for (Finding finding : findings.ranked()) {
      String planted = findings.experiment().path(finding.series()).get(0).replace("^1", "");
      found += planted.equals(finding.growth().describe(List.of("p"))) ? 1 : 0;
    }
    if (found < PATHS * 0.95) {
      throw new IllegalStateException(
          "only " + found + " of " + PATHS + " models have the planted term");
    }
  }
}
