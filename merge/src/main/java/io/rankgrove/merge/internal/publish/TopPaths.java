package io.rankgrove.merge.internal.publish;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Node;
import io.rankgrove.model.internal.tree.SampledNodes;
import io.rankgrove.model.internal.tree.Units;
import io.rankgrove.schemas.MergedTree.Measure;
import io.rankgrove.schemas.MergedTree.MergedMetric;
import io.rankgrove.schemas.MergedTree.MergedPath;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks the paths with the most time of their own, while a merged tree goes by in pre-order. */
public final class TopPaths {

  private static final int COUNT = 5;

  /**
   * One of them.
   *
   * @param id as in the merged tree
   * @param seconds exclusive, as the mean over the ranks that were heard from
   */
  public record TopPath(long id, List<String> names, double seconds) {}

  private record Frame(long id, Node node, @Nullable Frame caller) {}

  private record Entry(Frame frame, double total) {}

  private final @Nullable MergedMetric time;
  private final int ranks;
  private final List<Entry> top = new ArrayList<>();
  private @Nullable Frame last;
  private boolean isInOtherThreads;

  TopPaths(JobStatus status, List<MergedMetric> metrics) {
    String usual = Metric.baseName(status.metadata().getOrDefault(Fragment.DEFAULT_METRIC, "time"));
    time =
        metrics.stream()
            .filter(it -> !it.inclusive() && !it.unit().isBlank())
            .filter(it -> Units.factor(it.unit(), "sec").isPresent())
            .min(Comparator.comparing(it -> !Metric.baseName(it.name()).equals(usual)))
            .orElse(null);
    ranks = status.ranks().size();
  }

  void add(MergedPath path) {
    Frame caller = last;
    while (caller != null && caller.id != path.parentId()) {
      caller = caller.caller;
    }
    Frame frame = new Frame(path.id(), path.node(), caller);
    last = frame;
    if (caller == null) {
      // Idle helper threads would otherwise take every place.
      isInOtherThreads = path.node().name().equals(SampledNodes.OTHER_THREADS);
    }
    for (Measure measure : path.measures()) {
      double least = top.size() < COUNT ? 0 : top.get(COUNT - 1).total;
      if (measure.total() > least && !isInOtherThreads && measure.metric().equals(time)) {
        top.add(new Entry(frame, measure.total()));
        top.sort(Comparator.comparingDouble(Entry::total).reversed());
        top.subList(Math.min(COUNT, top.size()), top.size()).clear();
      }
    }
  }

  /** The largest first. Empty if the job has no metric of time. */
  List<TopPath> result() {
    double factor = time == null ? 0 : Units.factor(time.unit(), "sec").orElseThrow() / ranks;
    return top.stream()
        .map(entry -> new TopPath(entry.frame.id, names(entry.frame), entry.total * factor))
        .toList();
  }

  private static List<String> names(Frame innermost) {
    Deque<String> names = new ArrayDeque<>();
    for (Frame frame = innermost; frame != null; frame = frame.caller) {
      names.addFirst(frame.node.name());
    }
    return List.copyOf(names);
  }
}
