package io.rankgrove.bench.analysis;

import com.sun.management.ThreadMXBean;
import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.model.time.Bins;
import io.rankgrove.model.time.RangeSet;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** Union, bins and overlap of a million time ranges in no order, at times since the epoch. */
public record RangesBench(int ranges) implements BenchSection {
  private static final int BINS = 1_000;
  private static final int WARM_UP_RUNS = 5;
  private static final int RUNS = 9;
  private static final long EPOCH_NS = 1_800_000_000_000_000_000L;

  /** A million ranges then span about 17 minutes. */
  private static final long MEAN_GAP_NS = 1_000_000;

  @Override
  public List<Figure> run(Consumer<String> progress) {
    progress.accept(String.format(Locale.ROOT, "%,d time ranges", ranges));
    Window span = new Window(EPOCH_NS, EPOCH_NS + ranges * MEAN_GAP_NS);
    List<Track> first = generate(1, span, MEAN_GAP_NS);
    List<Track> second = generate(2, span, MEAN_GAP_NS);
    List<Track> lengthy = generate(3, span, span.lengthNs());
    Bins bins = Bins.over(span, BINS);
    RangeSet window = RangeSet.of(List.of(span));
    RangeSet united = RangeSet.union(first);
    long unitedNs = sweptLengthNs(first);
    long sharedNs =
        unitedNs + sweptLengthNs(second) - sweptLengthNs(List.of(first.get(0), second.get(0)));

    List<Figure> figures = new ArrayList<>();
    figures.add(measure("union", "Union", unitedNs, () -> RangeSet.union(first).lengthNs()));
    figures.add(
        measure(
            "coverageBins",
            "Coverage of 1,000 bins, once united",
            unitedNs,
            () -> Arrays.stream(bins.coveredNs(united)).sum()));
    figures.add(
        measure(
            "loadBinsShort",
            "Load of 1,000 bins, short ranges",
            totalLengthNs(first),
            () -> exactSum(bins.loadNs(first, window))));
    figures.add(
        measure(
            "loadBinsLong",
            "Load of 1,000 bins, ranges over hundreds",
            totalLengthNs(lengthy),
            () -> exactSum(bins.loadNs(lengthy, window))));
    LongSupplier overlap = () -> RangeSet.union(first).overlap(RangeSet.union(second)).lengthNs();
    figures.add(measure("overlap", "Overlap of two sets, with their unions", sharedNs, overlap));
    figures.add(
        new Figure(
            "ranges.overlap.bytesPerRange",
            "Overlap, memory allocated",
            (double) allocatedBytes(overlap) / (2.0 * ranges),
            "bytes a range"));
    return figures;
  }

  private List<Track> generate(long seed, Window span, long longestNs) {
    SplittableRandom random = new SplittableRandom(seed);
    Track.Builder track = Track.builder("kernel");
    for (int i = 0; i < ranges; i++) {
      long startNs = random.nextLong(span.startNs(), span.endNs());
      long endNs = Math.min(span.endNs(), startNs + random.nextLong(longestNs));
      track.add(startNs, endNs, "kernel", 1 + random.nextInt(3));
    }
    return List.of(track.build());
  }

  /** The median wall time, including garbage collection. */
  private static Figure measure(String key, String label, long expected, LongSupplier work) {
    double[] timesMs = new double[RUNS];
    for (int run = -WARM_UP_RUNS; run < RUNS; run++) {
      long startNs = System.nanoTime();
      long result = work.getAsLong();
      timesMs[Math.max(0, run)] = (double) (System.nanoTime() - startNs) / 1e6;
      if (result != expected) {
        throw new IllegalStateException(label + " gave " + result + " ns, not " + expected);
      }
    }
    return new Figure("ranges." + key + ".ms", label, Aggregate.MEDIAN.apply(timesMs), "ms");
  }

  private static long allocatedBytes(LongSupplier work) {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    long before = threads.getCurrentThreadAllocatedBytes();
    long unused = work.getAsLong();
    return threads.getCurrentThreadAllocatedBytes() - before;
  }

  /** The length of the union by the textbook's method, to check ours. */
  private static long sweptLengthNs(List<Track> tracks) {
    List<Window> sorted = new ArrayList<>();
    for (Track track : tracks) {
      for (int i = 0; i < track.size(); i++) {
        sorted.add(new Window(track.startNs(i), track.endNs(i)));
      }
    }
    sorted.sort(Comparator.comparingLong(Window::startNs));
    long lengthNs = 0;
    long reachedNs = EPOCH_NS;
    for (Window range : sorted) {
      lengthNs += Math.max(0, range.endNs() - Math.max(reachedNs, range.startNs()));
      reachedNs = Math.max(reachedNs, range.endNs());
    }
    return lengthNs;
  }

  private static long totalLengthNs(List<Track> tracks) {
    Track track = tracks.get(0);
    return IntStream.range(0, track.size())
        .mapToLong(i -> Math.round(track.weight(i)) * (track.endNs(i) - track.startNs(i)))
        .sum();
  }

  private static long exactSum(double[] wholeNumbers) {
    return Arrays.stream(wholeNumbers).mapToLong(number -> (long) number).sum();
  }
}
