package io.rankgrove.readers.internal.jfr;

import io.rankgrove.model.Metric;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the native blocks that async-profiler saw allocated and not freed. */
final class UnfreedMemory {
  static final Metric METRIC = Metric.exclusive("MallocNotFreed", "bytes");

  /** A call of {@code free} has no leaf. */
  private record Call(long time, long address, long bytes, RecordedThreads.@Nullable Leaf leaf) {}

  private final List<Call> calls = new ArrayList<>();
  private final Map<Long, Call> live = new HashMap<>();
  private boolean hasFrees;

  void allocate(Struct event, RecordedThreads.Leaf leaf) {
    calls.add(
        new Call(event.number("startTime"), event.number("address"), event.number("size"), leaf));
  }

  void free(Struct event) {
    hasFrees = true;
    calls.add(new Call(event.number("startTime"), event.number("address"), 0, null));
  }

  /** Threads write their events in batches, so only the times tell which call came first. */
  void endChunk() {
    calls.sort(Comparator.comparingLong(Call::time));
    calls.forEach(call -> live.compute(call.address, (at, old) -> call.leaf == null ? null : call));
    calls.clear();
  }

  /** Returns false, and adds nothing, for a recording that was made without the frees. */
  boolean addToTrees() {
    for (Call call : hasFrees ? live.values() : List.<Call>of()) {
      if (call.leaf != null) {
        call.leaf.tree().add(call.leaf.position(), METRIC, (double) call.bytes);
      }
    }
    return hasFrees;
  }
}
