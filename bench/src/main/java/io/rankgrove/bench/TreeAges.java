package io.rankgrove.bench;

import io.rankgrove.bench.part.Figure;
import io.rankgrove.client.MergedTrees;
import io.rankgrove.schemas.MergedTree;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** Follows the topic of merged trees, and tells how old the latest tree was at each moment. */
final class TreeAges implements AutoCloseable {
  private static final Duration POLL_TIMEOUT = Duration.ofMillis(200);
  private static final long SAMPLE_NS = TimeUnit.MILLISECONDS.toNanos(10);

  /**
   * @param newestNs when its newest data arrived, by the tree's own word
   * @param contentNs when as much had been sent as it holds, which shows a partition that is behind
   */
  private record Held(long newestNs, long contentNs) {}

  private final NavigableMap<Long, Held> byArrivalNs = new ConcurrentSkipListMap<>();
  private final PacedSender sender;
  private final CompletableFuture<Void> following;
  private volatile boolean stopped;

  TreeAges(String bootstrap, PacedSender sender) {
    this.sender = sender;
    // Until the first tree, the consumer lacks everything since the first fragment.
    byArrivalNs.put(Long.MIN_VALUE, new Held(sender.dueNs(0), sender.dueNs(0)));
    following =
        CompletableFuture.runAsync(() -> follow(bootstrap), task -> new Thread(task).start());
  }

  List<Figure> figures(long fromNs, long untilNs) {
    return List.of(
        new Figure(
            "live.treeAgeP99Ms",
            "Age of the published tree's newest data, 99th percentile",
            p99Ms(fromNs, untilNs, Held::newestNs),
            "ms"),
        new Figure(
            "live.treeBehindP99Ms",
            "How far its totals are behind the sender, 99th percentile",
            p99Ms(fromNs, untilNs, Held::contentNs),
            "ms"));
  }

  @Override
  public void close() {
    stopped = true;
    following.join();
  }

  private double p99Ms(long fromNs, long untilNs, ToLongFunction<Held> timeNs) {
    return Percentiles.of(
            LongStream.iterate(fromNs, atNs -> atNs < untilNs, atNs -> atNs + SAMPLE_NS)
                .mapToDouble(
                    atNs -> {
                      Map.Entry<Long, Held> latest = byArrivalNs.floorEntry(atNs);
                      return (atNs - timeNs.applyAsLong(latest.getValue())) / 1e6;
                    }))
        .p99();
  }

  private void follow(String bootstrap) {
    try (MergedTrees trees = MergedTrees.connect(bootstrap)) {
      while (!stopped) {
        trees.poll(POLL_TIMEOUT).forEach(change -> change.tree().ifPresent(this::note));
      }
    }
  }

  private void note(MergedTree tree) {
    long nowNs = System.nanoTime();
    long ageNs = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis() - tree.updatedMs());
    double laps = tree.paths().get(0).measure(Workload.FIRST_METRIC).orElseThrow().laps();
    byArrivalNs.put(nowNs, new Held(nowNs - ageNs, sender.sentNsOfRootLaps(laps)));
  }
}
