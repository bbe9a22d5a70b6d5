package io.rankgrove.readers.internal.jfr;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.LeftOut;
import io.rankgrove.readers.internal.RunMetadata;
import io.rankgrove.readers.internal.calls.OneProcess;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Folds the events of a recording into a tree per thread. */
final class EventFolder {
  private static final Map<String, List<String>> FACTS =
      Map.of(
          "jdk.JVMInformation", List.of("jvmName", "jvmVersion", "javaArguments", "pid"),
          "jdk.CPUInformation", List.of("cores", "hwThreads"));

  /** Only async-profiler has this state. It marks the samples that are not of the wall clock. */
  private static final String ON_CPU = "STATE_DEFAULT";

  /** Any other event of async-profiler's, such as cache-misses, is a metric of its own. */
  private static final Set<String> CLOCKS = Set.of("cpu", "cpu-clock", "ctimer", "itimer", "wall");

  private final RecordedThreads threads;
  private final UnfreedMemory unfreed = new UnfreedMemory();
  private final Map<EventKind, Set<Metric>> metrics = new EnumMap<>(EventKind.class);
  private final Map<String, String> facts = new HashMap<>();
  private final LeftOut leftOut = new LeftOut();
  private boolean isAsyncProfilers;
  private Metric counted = EventKind.EXECUTION_SAMPLE.metric();
  private long others;

  EventFolder(Limits limits) {
    threads = new RecordedThreads(limits);
  }

  void add(JfrChunk chunk) {
    isAsyncProfilers = chunk.defines("jdk.types.ThreadState", ON_CPU);
    counted = EventKind.EXECUTION_SAMPLE.metric();
    threads.beginChunk();
    chunk.forEachEvent(this::take);
    unfreed.endChunk();
  }

  void requireSamples() {
    if (metrics.isEmpty()) {
      throw new BadInputException(
          "none of its %,d events is a sample with a stack; record for longer, with settings=profile%s"
              .formatted(others, leftOut.isEmpty() ? "" : "; " + leftOut));
    }
  }

  void send(OptionalInt rank, FragmentMaker out) {
    List<Metric> found =
        new ArrayList<>(metrics.values().stream().flatMap(Collection::stream).toList());
    if (unfreed.addToTrees()) {
      found.add(UnfreedMemory.METRIC);
    }
    facts.put("eventsWithoutMetric", Long.toString(others));
    RunMetadata.send(facts, out);
    leftOut.warn(OneProcess.subject("recording", rank), out);
    found.stream()
        .findFirst()
        .ifPresent(first -> out.metadata(Fragment.DEFAULT_METRIC, first.name()));
    OneProcess.sendThreads(rank, threads.inOrder(), found, out);
  }

  private void take(Types.@Nullable Type type, Supplier<Struct> fields) {
    if (type == null) {
      leftOut.count("events of a type that it does not describe are left out", 1);
      return;
    }
    EventKind kind = EventKind.ofType(type.name);
    if (kind != null) {
      add(fields.get(), kind);
    } else if (type.name.equals("profiler.Free")) {
      unfreed.free(fields.get());
    } else {
      others++;
      note(type, fields);
    }
  }

  private void add(Struct event, EventKind stated) {
    boolean isWall =
        stated == EventKind.EXECUTION_SAMPLE
            && isAsyncProfilers
            && !event.text("state").equals(ON_CPU);
    EventKind kind = isWall ? EventKind.WALL_CLOCK_SAMPLE : stated;
    Metric metric = kind == EventKind.EXECUTION_SAMPLE ? counted : kind.metric();
    metrics.computeIfAbsent(kind, unused -> new LinkedHashSet<>()).add(metric);
    RecordedThreads.Leaf leaf = threads.leafOf(event);
    leaf.tree().add(leaf.position(), metric, stated.valueOf(event));
    if (kind == EventKind.MALLOC) {
      unfreed.allocate(event, leaf);
    }
  }

  private void note(Types.Type type, Supplier<Struct> fields) {
    if (FACTS.containsKey(type.name)) {
      Struct event = fields.get();
      FACTS.get(type.name).forEach(field -> facts.put(field, event.text(field)));
      facts.values().removeIf(String::isEmpty);
    } else if (type.name.equals("jdk.ActiveSetting") && isAsyncProfilers) {
      Struct setting = fields.get();
      String value = setting.text("value");
      if (setting.text("name").equals("event") && !value.isBlank() && !CLOCKS.contains(value)) {
        counted = Metric.exclusive(value, "samples");
      }
    } else if (type.name.equals("jdk.CPUTimeSamplesLost")) {
      leftOut.count("samples that the JVM lost are missing", fields.get().number("lostSamples"));
    } else if (type.positions.containsKey("stackTrace")) {
      Struct event = fields.get();
      if (event.number("duration") > 0 && event.key("stackTrace") != 0) {
        leftOut.count("timed events %.60s are left out".formatted(type.name), 1);
      }
    }
  }
}
