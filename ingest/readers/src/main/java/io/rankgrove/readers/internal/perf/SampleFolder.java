package io.rankgrove.readers.internal.perf;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.LeftOut;
import io.rankgrove.readers.internal.Lines;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.calls.Callee;
import io.rankgrove.readers.internal.calls.OneProcess;
import io.rankgrove.readers.internal.calls.StackTree;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Folds the lines of a file into a tree per thread, with two metrics for each event. */
final class SampleFolder {
  /** What {@code -F +srcline} adds below a frame. */
  private static final Pattern SOURCE_LINE =
      Pattern.compile("\\s++\\S.*(?::\\d++|\\[\\p{XDigit}++])(?: \\(inlined\\))?\\s*+");

  private static final Pattern LOST = Pattern.compile("PERF_RECORD_LOST.* lost (\\d{1,18})");

  /** The sum of an event's periods, and the number of its samples. */
  private record Measures(Metric periods, Metric samples) {}

  /** A thread changes its name when it starts a program, so the latest sample names it. */
  private record SampledThread(SampleLine latest, StackTree tree) {}

  private final Limits limits;
  private final SortedMap<Long, SampledThread> threads = new TreeMap<>();
  private final Map<String, Measures> events = new LinkedHashMap<>();
  private final List<Callee> innermostFirst = new ArrayList<>();
  private final LeftOut leftOut = new LeftOut();
  private @Nullable SampleLine sample;

  SampleFolder(Limits limits) {
    this.limits = limits;
  }

  void add(String line, Lines place) {
    if (!place.isTerminated() && !line.stripTrailing().endsWith(")")) {
      throw new BadInputException(ReadErrors.CUT_SHORT);
    }
    if (line.contains("PERF_RECORD_")) {
      Matcher lost = LOST.matcher(line);
      leftOut.count(
          "samples that perf lost are missing", lost.find() ? Long.parseLong(lost.group(1)) : 0);
      return;
    }
    Optional<SampleLine> next = SampleLine.parse(line);
    Optional<Callee> frame =
        next.isEmpty() && sample != null ? FrameLine.parse(line) : Optional.empty();
    if (next.isPresent()) {
      endSample();
      sample = next.get();
    } else if (frame.isPresent()) {
      innermostFirst.add(frame.get());
      limits.check(Limit.DEPTH, innermostFirst.size(), "the depth reached so far");
    } else if (!SOURCE_LINE.matcher(line).matches()) {
      // The frames that follow may be those of a sample whose own line is damaged.
      endSample();
      leftOut.count(
          "lines that belong to no sample are left out",
          () -> "'%.40s' on line %d".formatted(line.strip(), place.number()));
    }
  }

  void send(OptionalInt rank, FragmentMaker out) {
    endSample();
    if (threads.isEmpty()) {
      throw new BadInputException(
          "no line starts a sample with its thread and time; run perf script without -F");
    }
    List<Metric> metrics =
        threads.values().stream().flatMap(own -> own.tree.metrics().stream()).distinct().toList();
    Measures first = events.values().iterator().next();
    out.metadata(
        Fragment.DEFAULT_METRIC,
        (metrics.contains(first.periods) ? first.periods : first.samples).name());
    leftOut.warn(OneProcess.subject("recording", rank), out);
    OneProcess.sendThreads(
        rank,
        threads.values().stream()
            .sorted(Comparator.comparing(own -> !own.latest.isMainThread()))
            .map(own -> new OneProcess.NamedThread(own.latest.command(), own.tree))
            .toList(),
        metrics,
        out);
  }

  private void endSample() {
    SampleLine ended = sample;
    if (ended == null) {
      return;
    }
    if (innermostFirst.isEmpty()) {
      FrameLine.parse(ended.rest()).ifPresent(innermostFirst::add);
    }
    SampledThread known = threads.get(ended.thread());
    StackTree tree = known == null ? new StackTree(limits) : known.tree;
    threads.put(ended.thread(), new SampledThread(ended, tree));
    Collections.reverse(innermostFirst);
    int leaf = tree.leaf(innermostFirst);
    Measures measures = events.computeIfAbsent(ended.event(), SampleFolder::measuresOf);
    if (!Double.isNaN(ended.period())) {
      tree.add(leaf, measures.periods, ended.period());
    }
    tree.add(leaf, measures.samples, 1);
    innermostFirst.clear();
    sample = null;
  }

  /** The samples of different events never share a metric, also not between files. */
  private static Measures measuresOf(String event) {
    boolean isClock = event.startsWith("cpu-clock") || event.startsWith("task-clock");
    return event.isEmpty()
        ? new Measures(StackTree.SAMPLES, StackTree.SAMPLES)
        : new Measures(
            Metric.exclusive(event, isClock ? "ns" : ""), Metric.exclusive(event + " samples", ""));
  }
}
