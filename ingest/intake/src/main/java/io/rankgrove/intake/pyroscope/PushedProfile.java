package io.rankgrove.intake.pyroscope;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Node;
import io.rankgrove.model.Sender;
import io.rankgrove.model.Shape;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.calls.Callee;
import io.rankgrove.readers.internal.calls.StackTree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The numbers of one push, as one tree. Its threads are added up, since a push numbers only those
 * that it has samples of.
 */
final class PushedProfile {
  static final Metric CPU = Metric.exclusive(Sender.PUSHED_CLOCKS.get(0), "sec");
  static final Metric WALL = Metric.exclusive(Sender.PUSHED_CLOCKS.get(1), "sec");

  /** The kind of a flight recording. */
  static final String JFR = "jfr";

  private final Reading reading;
  private final String kind;
  private final StackTree tree;
  private final Set<Metric> adding = new LinkedHashSet<>();
  private final Set<Metric> replacing = new LinkedHashSet<>();

  /** What a reader of files has made of a body. */
  record Reading(Input input, List<Fragment> threads, FragmentMaker.Moment moment) {
    static Reading of(Input input, Format.Content content) {
      List<Fragment> threads = new ArrayList<>();
      ReadOptions options = ReadOptions.DEFAULT.withLimits(input.limits());
      FragmentMaker out = new FragmentMaker("push", "push", 0, options, threads::add, ranges -> {});
      return ReadErrors.naming(
          input.name(),
          () -> {
            content.read(out);
            out.finish();
            return new Reading(input, threads, out.moment());
          });
    }

    String fact(String key) {
      return threads.get(0).metadata().getOrDefault(key, "");
    }

    /** As a pprof profile states it. Without a duration, this is when it was taken. */
    long startNs() {
      return Math.max(0, number("time_nanos"));
    }

    /** 0 if it is unknown. */
    long endNs() {
      return startNs() == 0 ? 0 : Math.max(startNs(), startNs() + durationNs());
    }

    long durationNs() {
      return number("duration_nanos");
    }

    private long number(String key) {
      return fact(key).isEmpty() ? 0 : Long.parseLong(fact(key));
    }
  }

  /**
   * A metric of the job, and what to multiply a reader's values by for it.
   *
   * @param replaces whether it is a level or a count from the start, of which the latest counts
   */
  record Share(Metric metric, double factor, boolean replaces) {
    static Share of(Metric metric, boolean replaces) {
      return new Share(metric, 1, replaces);
    }
  }

  /** The kind is equal for a process's successive profiles of one type. */
  PushedProfile(Reading reading, String kind, Function<Metric, List<Share>> shares) {
    this.reading = reading;
    this.kind = kind;
    tree = new StackTree(reading.input.limits());
    add(reading, shares);
  }

  void add(Reading more, Function<Metric, List<Share>> shares) {
    for (Fragment thread : more.threads) {
      int[] positions = place(thread.shape());
      for (MetricColumn column : thread.columns()) {
        double[] values = requireNonNull(column.fields().get(Field.VALUE));
        for (Share share : shares.apply(column.metric())) {
          (share.replaces ? replacing : adding).add(share.metric);
          for (int node = 0; node < values.length; node++) {
            tree.add(positions[node], share.metric, values[node] * share.factor);
          }
        }
      }
    }
  }

  String kind() {
    return kind;
  }

  String digest() {
    return reading.input.digest();
  }

  /** Only a flight recording has one; empty for others. */
  String processId() {
    return reading.fact("pid");
  }

  /** The metadata that comes from the profile rather than from labels. */
  Map<String, String> notes() {
    Map<String, String> notes = new HashMap<>();
    notes.put(Fragment.WARNING, reading.fact(Fragment.WARNING));
    Stream.of(CPU, WALL)
        .filter(adding::contains)
        .findFirst()
        .ifPresent(clock -> notes.put(Fragment.DEFAULT_METRIC, clock.name()));
    notes.values().removeIf(String::isEmpty);
    return notes;
  }

  /**
   * A delta, and a cumulative fragment for each series of snapshots.
   *
   * @param start begins a fragment of a series; a delta's is empty
   */
  List<Fragment> fragments(Function<String, Fragment.Builder> start) {
    Shape shape = tree.shape();
    BiFunction<String, List<Metric>, Fragment.Builder> filled =
        (series, metrics) ->
            start
                .apply(series)
                .shape(metrics.isEmpty() ? Shape.EMPTY : shape)
                .columns(tree.columns(metrics));
    List<Fragment> fragments = new ArrayList<>();
    fragments.add(filled.apply("", List.copyOf(adding)).build());
    snapshots()
        .forEach(
            (series, metrics) ->
                fragments.add(filled.apply(series, metrics).cumulative(true).build()));
    return fragments;
  }

  /** A flight recording has no event of a level that is zero, so it replaces all of its levels. */
  private Map<String, List<Metric>> snapshots() {
    return kind.equals(JFR)
        ? Map.of(JFR, List.copyOf(replacing))
        : replacing.stream().collect(Collectors.groupingBy(Metric::name));
  }

  private int[] place(Shape shape) {
    int[] positions = new int[shape.size()];
    for (int at = 0; at < positions.length; at++) {
      Node node = shape.node(at);
      int parent = shape.parent(at) == Shape.ROOT ? Shape.ROOT : positions[shape.parent(at)];
      positions[at] = tree.child(parent, new Callee(node.label(), node.attributes()));
    }
    return positions;
  }
}
