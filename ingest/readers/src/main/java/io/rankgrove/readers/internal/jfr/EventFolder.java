package io.rankgrove.readers.internal.jfr;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.RunMetadata;
import io.rankgrove.readers.internal.ThirdPartyParsers;
import io.rankgrove.readers.internal.calls.OneProcess;
import io.rankgrove.readers.internal.calls.StackTree;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.WeakHashMap;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordingFile;
import org.jspecify.annotations.Nullable;

/** Folds the events of a recording into a tree per thread. */
final class EventFolder {
  private static final int MOST_THREADS_NAMED = 256;
  private static final int LONGEST_THREAD_NAME = 60;
  private static final String SAMPLED_THREAD = "sampledThread";
  private static final Map<String, List<String>> FACTS =
      Map.of(
          "jdk.JVMInformation", List.of("jvmName", "jvmVersion", "javaArguments", "pid"),
          "jdk.CPUInformation", List.of("cores", "hwThreads"));

  /** Java's threads come first, in the order of their creation, so {@code main} is thread 0. */
  private record ThreadId(long java, long system) {
    static final Comparator<ThreadId> ORDER =
        Comparator.comparingLong(ThreadId::java).thenComparingLong(ThreadId::system);

    static ThreadId of(@Nullable RecordedThread thread) {
      if (thread != null && thread.getJavaThreadId() > 0) {
        return new ThreadId(thread.getJavaThreadId(), 0);
      }
      return new ThreadId(Long.MAX_VALUE, thread == null ? 0 : thread.getOSThreadId());
    }
  }

  /** The parser shares a trace among the events of a chunk, so each is walked once. */
  private record ThreadTree(String name, StackTree tree, Map<RecordedStackTrace, Integer> leaves) {}

  private final Limits limits;
  private final FrameNames traces = new FrameNames();
  private final SortedMap<ThreadId, ThreadTree> threads = new TreeMap<>(ThreadId.ORDER);
  private final Map<EventKind, Metric> metrics = new EnumMap<>(EventKind.class);
  private final Map<String, String> facts = new HashMap<>();
  private long count;

  EventFolder(Path file, Limits limits) {
    this.limits = limits;
    ThirdPartyParsers.guard(
        () -> "after " + count + " events: the recording is corrupt",
        () -> {
          try (RecordingFile recording = new RecordingFile(file)) {
            for (; recording.hasMoreEvents(); count++) {
              take(recording.readEvent());
            }
          }
          return count;
        });
  }

  void send(OptionalInt rank, FragmentMaker out) {
    if (threads.isEmpty()) {
      throw new BadInputException(
          "none of its %,d events is a sample with a stack; record for longer, with settings=profile"
              .formatted(count));
    }
    RunMetadata.send(facts, out);
    List<ThreadTree> ordered = List.copyOf(threads.values());
    String owner = rank.isPresent() ? "rank." + rank.getAsInt() + "." : "";
    for (int thread = 0; thread < Math.min(ordered.size(), MOST_THREADS_NAMED); thread++) {
      out.metadata(owner + "thread." + thread, ordered.get(thread).name());
    }
    List<Metric> found = List.copyOf(metrics.values());
    out.metadata(Fragment.DEFAULT_METRIC, found.get(0).name());
    OneProcess.sendThreads(rank, ordered.stream().map(ThreadTree::tree).toList(), found, out);
  }

  private void take(RecordedEvent event) {
    String type = event.getEventType().getName();
    EventKind kind = EventKind.ofType(type);
    if (kind != null) {
      add(event, kind);
    }
    for (String field : FACTS.getOrDefault(type, List.of())) {
      Object fact = event.hasField(field) ? event.getValue(field) : null;
      if (fact != null) {
        facts.put(field, fact.toString());
      }
    }
  }

  private void add(RecordedEvent event, EventKind kind) {
    RecordedThread thread =
        event.hasField(SAMPLED_THREAD) ? event.getThread(SAMPLED_THREAD) : event.getThread();
    ThreadTree own =
        threads.computeIfAbsent(
            ThreadId.of(thread),
            id -> new ThreadTree(nameOf(thread), new StackTree(limits), new WeakHashMap<>()));
    RecordedStackTrace trace = event.getStackTrace();
    int leaf =
        trace == null
            ? own.tree().leaf(List.of())
            : own.leaves().computeIfAbsent(trace, unused -> own.tree().leaf(traces.stack(trace)));
    own.tree().add(leaf, metrics.computeIfAbsent(kind, EventKind::metric), kind.valueOf(event));
  }

  private static String nameOf(@Nullable RecordedThread thread) {
    String name = thread == null ? null : thread.getJavaName();
    if (thread != null && name == null) {
      name = thread.getOSName();
    }
    return name == null ? "" : name.substring(0, Math.min(name.length(), LONGEST_THREAD_NAME));
  }
}
