package io.rankgrove.readers.internal.jfr;

import io.rankgrove.model.Limits;
import io.rankgrove.readers.internal.calls.OneProcess;
import io.rankgrove.readers.internal.calls.StackTree;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A tree for each platform thread, and one for all virtual threads, which come by the million. */
final class RecordedThreads {
  /** The place of an event's stack. */
  record Leaf(StackTree tree, int position) {}

  /** Java's threads come first, in the order of their creation. */
  private record ThreadId(long java, long system) {
    static final ThreadId MAIN = new ThreadId(0, 0);
    static final ThreadId VIRTUAL = new ThreadId(Long.MAX_VALUE, Long.MAX_VALUE);
    static final Comparator<ThreadId> ORDER =
        Comparator.comparingLong(ThreadId::java).thenComparingLong(ThreadId::system);
  }

  private record Stack(StackTree tree, long key) {}

  private final Limits limits;
  private final SortedMap<ThreadId, OneProcess.NamedThread> threads = new TreeMap<>(ThreadId.ORDER);

  /** These go by the keys of constants, which hold for one chunk. */
  private final Map<Long, StackTree> trees = new HashMap<>();

  private final Map<Stack, Leaf> leaves = new HashMap<>();
  private FrameNames names = new FrameNames();

  RecordedThreads(Limits limits) {
    this.limits = limits;
  }

  void beginChunk() {
    trees.clear();
    leaves.clear();
    names = new FrameNames();
  }

  Leaf leafOf(Struct event) {
    String field = event.has("sampledThread") ? "sampledThread" : "eventThread";
    StackTree tree = trees.computeIfAbsent(event.key(field), key -> treeOf(event.struct(field)));
    return leaves.computeIfAbsent(
        new Stack(tree, event.key("stackTrace")),
        stack -> new Leaf(tree, tree.leaf(names.stack(event.struct("stackTrace")))));
  }

  List<OneProcess.NamedThread> inOrder() {
    return List.copyOf(threads.values());
  }

  private StackTree treeOf(@Nullable Struct thread) {
    if (thread == null) {
      return treeOf(new ThreadId(Long.MAX_VALUE, 0), "");
    }
    if (thread.number("virtual") != 0) {
      return treeOf(ThreadId.VIRTUAL, "virtual threads");
    }
    // The main thread ends under this name, and async-profiler keeps only a thread's last.
    if (Set.of("main", "DestroyJavaVM").contains(thread.text("javaName"))) {
      return treeOf(ThreadId.MAIN, "main");
    }
    long java = thread.number("javaThreadId");
    return treeOf(
        java > 0
            ? new ThreadId(java, 0)
            : new ThreadId(Long.MAX_VALUE, thread.number("osThreadId")),
        thread.text(thread.text("javaName").isEmpty() ? "osName" : "javaName"));
  }

  private StackTree treeOf(ThreadId id, String name) {
    return threads
        .computeIfAbsent(id, unused -> new OneProcess.NamedThread(name, new StackTree(limits)))
        .tree();
  }
}
