package io.rankgrove.readers.internal.chrome;

import com.fasterxml.jackson.core.JsonParser;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.readers.internal.Decimals;
import io.rankgrove.readers.internal.Json;
import io.rankgrove.readers.internal.calls.Callee;
import io.rankgrove.readers.internal.calls.LinkedFrames;
import io.rankgrove.readers.internal.calls.StackTree;
import io.rankgrove.readers.internal.trace.Lane;
import io.rankgrove.readers.internal.trace.Trace;
import io.rankgrove.readers.internal.v8.CpuProfile;
import java.io.IOException;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Collects a trace's samples: its list {@code samples}, its P events, and the profiles of V8 that
 * those carry. The frames may come last in the file.
 */
final class SampleReader {
  private static final Metric SAMPLED_TIME = Metric.exclusive("sampled time", "usec");

  private record Stack(Lane thread, Metric metric, String frame, List<Callee> frames) {}

  private record ProfileId(String process, String id) {}

  private final Limits limits;
  private final LinkedFrames frames;
  private final Map<Stack, DoubleSummaryStatistics> weights = new LinkedHashMap<>();
  private final Map<ProfileId, CpuProfile> profiles = new LinkedHashMap<>();

  /** Chunks come from the profiler's own thread, and the event Profile from the sampled one. */
  private final Map<ProfileId, Lane> profiled = new HashMap<>();

  SampleReader(Limits limits) {
    this.limits = limits;
    frames = new LinkedFrames(limits);
  }

  /** Passes over an event that has no samples. */
  void addEvent(Event event) {
    if (event.profile == null && !event.phase.equals("P")) {
      return;
    }
    Lane thread = Lane.ofThread(event.process, event.thread);
    ProfileId id = new ProfileId(event.process, event.id.isEmpty() ? event.thread : event.id);
    if (event.profile != null) {
      profiled.putIfAbsent(id, thread);
      CpuProfile earlier = profiles.putIfAbsent(id, event.profile);
      if (earlier != null) {
        earlier.append(event.profile);
      }
    } else if (event.name.equals("Profile")) {
      profiled.put(id, thread);
    } else if (!event.name.equals("ProfileChunk")) {
      addSample(event);
    }
  }

  /** A sample is named after what was counted, such as cycles or cache misses. */
  void addSample(Event sample) {
    boolean isNamed = !sample.name.isBlank() && !Metric.baseName(sample.name).equals("time");
    Metric metric = isNamed ? Metric.exclusive(sample.name, "") : StackTree.SAMPLES;
    Lane thread = Lane.ofThread(sample.process, sample.thread);
    double weight = sample.weight.isEmpty() ? 1 : Decimals.parse(sample.weight).orElse(Double.NaN);
    weights
        .computeIfAbsent(
            new Stack(thread, metric, sample.frame, sample.stack),
            unused -> new DoubleSummaryStatistics())
        .accept(weight);
    limits.check(Limit.NODES, weights.size(), "the number of sampled stacks so far");
  }

  /** Reads the object {@code stackFrames}. */
  void readFrames(JsonParser parser) throws IOException {
    Json.expectObject(parser, "'stackFrames'");
    while (Json.nextField(parser)) {
      String id = parser.currentName();
      Json.expectObject(parser, "a stack frame");
      String name = Trace.UNNAMED;
      while (Json.nextField(parser)) {
        switch (parser.currentName()) {
          case "name" -> name = Json.text(parser);
          case "parent" -> link(Json.id(parser), id);
          default -> parser.skipChildren();
        }
      }
      frames.put(id, Callee.named(name));
    }
  }

  void addTo(Trace trace) {
    // The list's samples need not have a pid.
    Map<String, Lane> byThread = new HashMap<>();
    trace.lanes().stream()
        .filter(lane -> lane.kind().compareTo(Lane.Kind.THREAD) <= 0)
        .forEach(lane -> byThread.put(lane.id(), lane));
    weights.forEach(
        (stack, weight) -> {
          Lane own = stack.thread;
          Lane thread = own.process().isEmpty() ? byThread.getOrDefault(own.id(), own) : own;
          add(stack, weight, trace.samplesOf(thread), trace);
        });
    profiled.forEach(
        (id, thread) -> {
          CpuProfile profile = profiles.get(id);
          if (profile != null) {
            profile.addTo(trace.samplesOf(thread), SAMPLED_TIME, trace.leftOut());
          }
        });
  }

  private void add(Stack stack, DoubleSummaryStatistics weight, StackTree tree, Trace trace) {
    if (!Double.isFinite(weight.getSum())) {
      trace.leftOut().count("samples whose weights give no sum are left out", weight.getCount());
    } else if (stack.frame.isEmpty()) {
      tree.add(tree.leaf(stack.frames), stack.metric, weight.getSum());
    } else {
      frames
          .leafIn(tree, stack.frame)
          .ifPresentOrElse(
              leaf -> tree.add(leaf, stack.metric, weight.getSum()),
              () -> trace.leftOut().count(LinkedFrames.BROKEN, weight.getCount()));
    }
  }

  private void link(String caller, String callee) {
    if (!caller.isEmpty()) {
      frames.link(caller, callee);
    }
  }
}
