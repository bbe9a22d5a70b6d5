package io.rankgrove.model.internal.trend;

import io.rankgrove.model.Message;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs from the earliest to the latest, or by the values of a key. */
public final class RunOrder {
  /** As a key to order by, the files' modification times, whether or not they look real. */
  static final String MODIFIED = "modified";

  /** Files that follow each other faster than this were copied, unpacked or checked out. */
  private static final long LEAST_GAP_MS = 1_000;

  private final List<TrendRun> given;
  private final long[] timesMs;
  private final Set<Basis> bases = EnumSet.noneOf(Basis.class);
  private final List<Message> warnings = new ArrayList<>();
  private final IdentityHashMap<TrendRun, Long> timeByRun = new IdentityHashMap<>();
  private final List<TrendRun> runs;
  private final String description;

  /** What gives a run its place in time, the most trusted first. */
  private enum Basis {
    START("their start"),
    DATE("the dates in their names"),
    ARRIVAL("their arrival"),
    MODIFICATION("their files' modification times"),
    NAME("name");

    final String words;

    Basis(String words) {
      this.words = words;
    }
  }

  /** With a key, runs that have the same value are ordered by time. */
  RunOrder(List<TrendRun> given, Optional<String> key) {
    this.given = given;
    RunLabels labels = new RunLabels(given);
    timesMs = new long[given.size()];
    takeStatedTimes();
    takeArrivals(labels);
    takeModificationTimes(labels);
    Comparator<Integer> byTime =
        Comparator.<Integer>comparingLong(at -> timesMs[at]).thenComparing(labels.order());
    Comparator<Integer> order =
        key.map(by -> byKey(by, labels).thenComparing(byTime)).orElse(byTime);
    runs = positions().boxed().sorted(order).map(given::get).toList();
    positions().forEach(at -> timeByRun.put(given.get(at), timesMs[at]));
    description =
        key.orElse(bases.stream().map(basis -> basis.words).collect(Collectors.joining(", or ")));
    if (key.isPresent()) {
      warnings.clear();
    }
  }

  List<TrendRun> runs() {
    return runs;
  }

  /** What the runs are ordered by, in words. */
  public String description() {
    return description;
  }

  /** Since the epoch; 0 if nothing that can be trusted tells. */
  public long timeMs(TrendRun run) {
    return timeByRun.getOrDefault(run, 0L);
  }

  List<Message> warnings() {
    return warnings;
  }

  private Comparator<Integer> byKey(String key, RunLabels labels) {
    if (key.equals(MODIFIED)) {
      return Comparator.comparingLong(this::modifiedMs);
    }
    boolean isLabel = key.equals(RunLabels.NAME) && !given.get(0).parameters().containsKey(key);
    return isLabel
        ? labels.order()
        : ValueOrder.of(key, given.stream().map(run -> run.value(key)).toList());
  }

  private void takeStatedTimes() {
    long[] dates =
        WrittenDates.in(given.stream().map(run -> run.label() + " " + run.value("date")).toList());
    // A date that all names share says nothing of their order.
    boolean datesDiffer = Arrays.stream(dates).distinct().count() > 1;
    for (int at = 0; at < timesMs.length; at++) {
      TrendRun.Times times = given.get(at).times();
      if (times.startedMs() > 0) {
        place(at, times.startedMs(), Basis.START);
      } else if (datesDiffer && dates[at] != WrittenDates.NONE) {
        place(at, dates[at], Basis.DATE);
      }
    }
  }

  /** A shell's loop ingests night-10 before night-2. */
  private void takeArrivals(RunLabels labels) {
    if (bases.isEmpty() && labels.areNumbered()) {
      return;
    }
    for (int at = 0; at < timesMs.length; at++) {
      long arrivedMs = given.get(at).times().arrivedMs();
      if (timesMs[at] == 0 && arrivedMs > 0) {
        place(at, arrivedMs, Basis.ARRIVAL);
      }
    }
  }

  /** A copy loses modification times, but keeps the numbers in names. */
  private void takeModificationTimes(RunLabels labels) {
    int[] untimed = positions().filter(at -> timesMs[at] == 0).toArray();
    if (untimed.length == 0) {
      return;
    }
    boolean numbered = untimed.length == given.size() && labels.areNumbered();
    boolean lookReal = lookReal(Arrays.stream(untimed).mapToLong(this::modifiedMs).toArray());
    if (lookReal && !numbered) {
      Arrays.stream(untimed).forEach(at -> place(at, modifiedMs(at), Basis.MODIFICATION));
      return;
    }
    bases.add(Basis.NAME);
    if (!numbered) {
      warnings.add(
          Message.of(
              "nothing tells when %s ran, so such runs are ordered by name%s; give the order with %s, or put dates in the names",
              given.get(untimed[0]).source(),
              untimed.length < given.size() ? ", before the others" : "",
              Message.option("by", "KEY")));
    } else if (lookReal && disagreeWith(labels.order())) {
      warnings.add(
          Message.of(
              "the files were written in another order than their names give; for that order, use %s",
              Message.option("by", MODIFIED)));
    }
  }

  private boolean disagreeWith(Comparator<Integer> order) {
    long[] modified = positions().boxed().sorted(order).mapToLong(this::modifiedMs).toArray();
    // Runs with the same number may come in any order, so the first and the last third are
    // compared.
    int third = modified.length / 3;
    return Arrays.stream(modified, 0, third).max().orElse(0)
        > Arrays.stream(modified, modified.length - third, modified.length).min().orElse(0);
  }

  private static boolean lookReal(long[] modifiedMs) {
    long[] sorted = Arrays.stream(modifiedMs).sorted().toArray();
    long apart =
        IntStream.range(1, sorted.length)
            .filter(at -> sorted[at] - sorted[at - 1] >= LEAST_GAP_MS)
            .count();
    return sorted[0] > 0 && 3 * apart >= sorted.length - 1;
  }

  private void place(int at, long timeMs, Basis basis) {
    timesMs[at] = timeMs;
    bases.add(basis);
  }

  private long modifiedMs(int at) {
    return given.get(at).times().modifiedMs();
  }

  private IntStream positions() {
    return IntStream.range(0, given.size());
  }
}
