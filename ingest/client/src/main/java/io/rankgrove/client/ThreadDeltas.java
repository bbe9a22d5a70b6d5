package io.rankgrove.client;

import static java.util.Objects.requireNonNull;

import io.rankgrove.client.internal.sampling.RegionDelta;
import io.rankgrove.client.internal.sampling.SampledRegion;
import io.rankgrove.client.internal.sampling.ThreadSamples;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Turns what a tree has gained since the last time into a fragment. Not thread-safe. */
final class ThreadDeltas {
  private static final Metric TIME = Metric.inclusive("time (inc)", "sec");
  private static final double NS_PER_SEC = 1e9;

  private final ThreadTree tree;
  private final LongSupplier clock;
  private final Fragment template;
  private final List<PathTimer.Reading> reported = new ArrayList<>();
  private List<PathTimer> shapeTimers = List.of();
  private Shape shape = Shape.EMPTY;
  private long sequence;
  private long rangesSequence;
  private long reportedUntilNs;

  /** A timer with its readings, which are the same if it is only an ancestor of a changed one. */
  private record Change(PathTimer timer, PathTimer.Reading before, PathTimer.Reading after) {
    long ns() {
      return after.totalNs() - before.totalNs();
    }

    long laps() {
      return after.laps() - before.laps();
    }

    boolean ran() {
      return after.open() || ns() != 0 || laps() != 0;
    }
  }

  ThreadDeltas(ThreadTree tree, Fragment template, LongSupplier clock, long firstSequence) {
    this.tree = tree;
    this.clock = clock;
    this.template = template;
    reportedUntilNs = template.startNs();
    sequence = firstSequence;
    rangesSequence = firstSequence;
  }

  /** The next delta, unless it would say nothing. */
  Optional<Fragment> next(long epochNs) {
    List<Change> changes = readChanges();
    if (changes.isEmpty()) {
      reportedUntilNs = epochNs;
      return Optional.empty();
    }
    reshape(changes.stream().map(Change::timer).toList());
    return Optional.of(
        start(epochNs)
            .shape(shape)
            .openNode(openNode(changes))
            .columns(inclusive(changes), MetricColumn.of(TIME.partner(), exclusive(changes)))
            .build());
  }

  /**
   * The same in two steps: the regions are read now, and the result is asked for after the samples
   * have come.
   */
  Supplier<Optional<Fragment>> nextSampled(ThreadSamples samples, long clockToEpochNs) {
    List<Change> changes = readChanges();
    long nowNs = clock.getAsLong();
    reshape(changes.stream().map(Change::timer).toList());
    List<@Nullable SampledRegion> regions = new ArrayList<>();
    changes.forEach(change -> regions.add(change.timer.sampled));
    var divided =
        samples.cut(
            new RegionDelta(
                shape, regions, inclusive(changes), exclusive(changes), openNode(changes)),
            nowNs);
    return () -> {
      Optional<Fragment> delta =
          divided.get().map(tree -> tree.apply(start(nowNs + clockToEpochNs)).build());
      reportedUntilNs = nowNs + clockToEpochNs;
      return delta;
    };
  }

  /** Above every sequence that it has used. */
  long unusedSequence() {
    return Math.max(sequence, rangesSequence);
  }

  /** The next ranges, if there are any. Thread 0 always sends, to move the rank's window on. */
  Optional<TimeRanges> nextRanges(long clockToEpochNs) {
    long nowNs = clock.getAsLong();
    List<Track> tracks = tree.ranges.take(nowNs, clockToEpochNs);
    if (tracks.isEmpty() && tree.number > 0) {
      return Optional.empty();
    }
    return Optional.of(
        TimeRanges.builder(template.job(), template.source(), rangesSequence++)
            .rank(template.rank())
            .thread(tree.number)
            .window(new Window(template.startNs(), nowNs + clockToEpochNs))
            .tracks(tracks)
            .build());
  }

  /** An empty fragment that begins the source. */
  Fragment announcement() {
    return start(reportedUntilNs).build();
  }

  /** An empty fragment that ends the source. */
  Fragment last(long epochNs) {
    return start(epochNs).last(true).build();
  }

  private Fragment.Builder start(long epochNs) {
    Fragment.Builder builder =
        template.toBuilder()
            .thread(tree.number)
            .sequence(sequence++)
            .span(reportedUntilNs, epochNs);
    reportedUntilNs = epochNs;
    return builder;
  }

  /** Children are read before their parents, so that a parent's time covers theirs. */
  private List<Change> readChanges() {
    PathTimer newest = tree.newest();
    reported.addAll(
        Collections.nCopies(newest.index + 1 - reported.size(), PathTimer.Reading.NONE));
    BitSet ancestors = new BitSet();
    List<Change> changes = new ArrayList<>();
    for (PathTimer at = newest; at.parent != null; at = requireNonNull(at.previous)) {
      Change change = new Change(at, reported.get(at.index), at.read(clock));
      if (change.ran() || ancestors.get(at.index)) {
        changes.add(change);
        ancestors.set(at.parent.index);
        reported.set(at.index, change.after);
      }
    }
    Collections.reverse(changes);
    return changes;
  }

  /** Keeps the shape while the same paths run, so that the merge can skip its dictionary. */
  private void reshape(List<PathTimer> timers) {
    if (!timers.equals(shapeTimers)) {
      Map<PathTimer, Integer> positions = new HashMap<>();
      Shape.Builder builder = Shape.builder();
      for (PathTimer timer : timers) {
        positions.put(
            timer,
            builder.add(
                positions.getOrDefault(timer.parent, Shape.ROOT), PathTimer.sendable(timer.label)));
      }
      shapeTimers = timers;
      shape = builder.build();
    }
  }

  private static int openNode(List<Change> changes) {
    int openNode = Fragment.NOTHING_OPEN;
    for (int node = 0; node < changes.size(); node++) {
      openNode = changes.get(node).after.open() ? node : openNode;
    }
    return openNode;
  }

  /** The shortest and longest calls are those of all time, which it does no harm to merge again. */
  private static MetricColumn inclusive(List<Change> changes) {
    double[] laps = numbers(changes, Change::laps);
    return MetricColumn.of(TIME, numbers(changes, c -> c.ns() / NS_PER_SEC))
        .with(Field.LAPS, laps)
        .with(Field.COUNT, laps)
        .with(Field.SUM, numbers(changes, c -> (c.after.lapsNs() - c.before.lapsNs()) / NS_PER_SEC))
        .with(
            Field.SUM_OF_SQUARES,
            numbers(
                changes,
                c -> (c.after.squaresNs() - c.before.squaresNs()) / NS_PER_SEC / NS_PER_SEC))
        .with(
            Field.MIN, numbers(changes, c -> c.laps() == 0 ? 0 : c.after.shortestNs() / NS_PER_SEC))
        .with(
            Field.MAX, numbers(changes, c -> c.laps() == 0 ? 0 : c.after.longestNs() / NS_PER_SEC));
  }

  /**
   * The merge could derive this, but wrongly for a pool thread that runs both a region and tasks
   * which another thread started from the same path.
   */
  private double[] exclusive(List<Change> changes) {
    long[] childrenNs = new long[changes.size()];
    for (int node = 0; node < childrenNs.length; node++) {
      if (shape.parent(node) != Shape.ROOT) {
        childrenNs[shape.parent(node)] += changes.get(node).ns();
      }
    }
    double[] seconds = new double[childrenNs.length];
    for (int node = 0; node < seconds.length; node++) {
      Change change = changes.get(node);
      boolean everRan = change.ran() || change.after.totalNs() > 0;
      seconds[node] = everRan ? (change.ns() - childrenNs[node]) / NS_PER_SEC : Double.NaN;
    }
    return seconds;
  }

  private static double[] numbers(List<Change> changes, ToDoubleFunction<Change> number) {
    return changes.stream()
        .mapToDouble(c -> c.ran() ? number.applyAsDouble(c) : Double.NaN)
        .toArray();
  }
}
