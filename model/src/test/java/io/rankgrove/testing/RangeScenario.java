package io.rankgrove.testing;

import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.split.RangesSplitter;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * Random time ranges on a short axis since the epoch, as records that are split, repeated and
 * shuffled, with answers found by looking at every nanosecond.
 */
public record RangeScenario(
    List<Span> spans, Map<Integer, List<Window>> lives, List<TimeRanges> records) {
  public static final long EPOCH_NS = 1_798_000_000_000_000_123L;
  public static final int AXIS_NS = 300;

  /** Ranks 32 apart are in different partitions. */
  private static final int[] RANKS = {0, 1, 40, 70, 100};

  private static final List<String> NAMES = List.of("ncclAllReduce", "gemm", "MPI_Wait");

  public record Span(
      int rank, String category, String name, long startNs, long endNs, double weight) {}

  public static RangeScenario generate(String job, long seed) {
    Random random = new Random(seed);
    RangeScenario scenario =
        new RangeScenario(new ArrayList<>(), new TreeMap<>(), new ArrayList<>());
    for (int rank : RANKS) {
      for (int life = random.nextInt(2); life >= 0; life--) {
        long startNs = EPOCH_NS + random.nextInt(AXIS_NS / 2);
        Window window = new Window(startNs, startNs + 1 + random.nextInt(AXIS_NS / 2));
        scenario.lives.computeIfAbsent(rank, unused -> new ArrayList<>()).add(window);
        scenario.addLife(job, "life" + life, rank, window, random);
      }
    }
    List.copyOf(scenario.records).stream()
        .filter(record -> random.nextInt(4) == 0)
        .forEach(scenario.records::add);
    Collections.shuffle(scenario.records, random);
    return scenario;
  }

  private void addLife(String job, String source, int rank, Window window, Random random) {
    for (int thread = 0; thread < 2; thread++) {
      boolean cumulative = random.nextBoolean();
      for (int sequence = 2; sequence >= 0; sequence--) {
        boolean counts = !cumulative || sequence == 2;
        long endNs = counts ? window.endNs() - (2 - sequence) : EPOCH_NS + 2 * AXIS_NS;
        TimeRanges ranges =
            TimeRanges.builder(job, source, sequence)
                .rank(rank)
                .thread(thread)
                .cumulative(cumulative)
                .window(new Window(window.startNs(), Math.max(window.startNs(), endNs)))
                .tracks(track(rank, "kernel", counts, random), track(rank, "io", counts, random))
                .build();
        records.addAll(RangesSplitter.split(ranges, 200 + random.nextInt(1_000)));
      }
    }
  }

  private Track track(int rank, String category, boolean counts, Random random) {
    Track.Builder track = Track.builder(category, "stream " + random.nextInt(2));
    for (int i = random.nextInt(5); i >= 0; i--) {
      long startNs = EPOCH_NS - 10 + random.nextInt(AXIS_NS);
      long endNs = startNs + random.nextInt(random.nextInt(10) == 0 ? AXIS_NS : 12);
      String name = NAMES.get(random.nextInt(NAMES.size()));
      double weight = random.nextBoolean() ? 1 : random.nextInt(12) / 4.0;
      track.add(startNs, endNs, name, weight);
      if (counts) {
        spans.add(new Span(rank, category, name, startNs, endNs, weight));
      }
    }
    return track.build();
  }

  public InMemoryJob merged() {
    InMemoryJob job = new InMemoryJob("job", Limits.DEFAULT);
    records.forEach(job::add);
    return job;
  }

  public boolean observes(int rank, long timeNs) {
    return lives.get(rank).stream().anyMatch(w -> w.startNs() <= timeNs && timeNs < w.endNs());
  }

  public List<Span> at(int rank, long timeNs) {
    return spans.stream()
        .filter(span -> span.rank == rank && span.startNs <= timeNs && timeNs < span.endNs)
        .toList();
  }
}
