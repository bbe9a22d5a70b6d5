package io.rankgrove.bench.analysis;

import com.sun.management.ThreadMXBean;
import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.model.frame.GraphFrame;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;

/** Operations on a large frame, and how their cost grows with ten times the ranks or the nodes. */
public record FrameBench(int nodes, int ranks) implements BenchSection {
  private static final int GROWTH = 10;
  private static final int WARM_UP_SAMPLES = 2;
  private static final int SAMPLES = 7;

  /** The medians of an operation's samples, per run. */
  private record Measurement(String key, String label, double ms, double allocatedBytes) {}

  @Override
  public List<Figure> run(Consumer<String> progress) {
    progress.accept("warming up");
    measure(nodes, ranks, WARM_UP_SAMPLES, GROWTH);
    // The heap grows here, and not while the first large frame is timed.
    measure(nodes, GROWTH * ranks, 1, 1);
    progress.accept(String.format(Locale.ROOT, "%,d nodes on %,d ranks", nodes, ranks));
    List<Measurement> base = measure(nodes, ranks, SAMPLES, GROWTH);
    List<Figure> figures = new ArrayList<>();
    base.forEach(
        m -> figures.add(new Figure("frames." + m.key() + ".ms", m.label(), m.ms(), "ms")));
    progress.accept("ten times the ranks");
    figures.addAll(ratios("Ranks", base, measure(nodes, GROWTH * ranks, SAMPLES, 1)));
    progress.accept("ten times the nodes");
    figures.addAll(ratios("Nodes", base, measure(GROWTH * nodes, ranks, SAMPLES, 1)));
    return figures;
  }

  private static List<Figure> ratios(
      String grown, List<Measurement> base, List<Measurement> large) {
    List<Figure> figures = new ArrayList<>();
    for (int i = 0; i < base.size(); i++) {
      Measurement before = base.get(i);
      Measurement after = large.get(i);
      String key = "frames." + before.key() + ".tenTimes" + grown;
      String label = before.label() + ", ten times the " + grown.toLowerCase(Locale.ROOT);
      double memory = after.allocatedBytes() / before.allocatedBytes();
      figures.add(new Figure(key + ".timeRatio", label, after.ms() / before.ms(), "x the time"));
      figures.add(new Figure(key + ".memoryRatio", label, memory, "x the memory"));
    }
    return figures;
  }

  private static List<Measurement> measure(int nodes, int ranks, int samples, int runsPerSample) {
    return FrameBenchOperation.all(nodes, ranks).stream()
        .map(operation -> measure(operation, samples, runsPerSample))
        .toList();
  }

  /**
   * Measures wall time, including garbage collection. A sample covers the same number of rows at
   * every size, since most single runs on the small frame see no collection and a median would omit
   * it.
   */
  private static Measurement measure(
      FrameBenchOperation operation, int samples, int runsPerSample) {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    double[] timesMs = new double[samples];
    double[] bytes = new double[samples];
    for (int run = 0; run < samples * runsPerSample; run++) {
      long bytesBefore = threads.getCurrentThreadAllocatedBytes();
      long startNs = System.nanoTime();
      GraphFrame result = operation.work().get();
      timesMs[run / runsPerSample] += (System.nanoTime() - startNs) / 1e6;
      bytes[run / runsPerSample] +=
          (double) (threads.getCurrentThreadAllocatedBytes() - bytesBefore);
      operation.check(result);
    }
    return new Measurement(
        operation.key(),
        operation.label(),
        Aggregate.MEDIAN.apply(timesMs) / runsPerSample,
        Aggregate.MEDIAN.apply(bytes) / runsPerSample);
  }
}
