package io.rankgrove.merge.internal.active;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Outcome;
import io.rankgrove.schemas.FragmentCodec;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.internals.InMemoryKeyValueStore;

/** A partition's task without Kafka: a log, a store with transactions, and a clock. */
final class SimulatedTask {
  static final long START_MS = 1_767_225_600_000L;

  /** A fragment, or the deletion of a job if there is none. */
  private record Entry(String job, Fragment fragment, long arrivalMs) {}

  final LongAdder checkpoints = new LongAdder();
  JobWriter writer;
  MergeMemory memory;
  long nowMs = START_MS;
  long replayed;
  long writtenBytes;

  private final List<Entry> log = new ArrayList<>();
  private final Deque<Long> toReplay = new ArrayDeque<>();
  private final Map<Bytes, byte[]> committed = new HashMap<>();
  private final Map<Bytes, byte[]> uncommitted = new HashMap<>();
  private int committedOffset;
  private int nextOffset;

  SimulatedTask(long heapBytes) {
    start(heapBytes, "log");
  }

  /** Merges all that is in the log. Returns null if this was refused. */
  Outcome send(Fragment fragment) {
    return append(new Entry(fragment.job(), fragment, nowMs));
  }

  void delete(String job) {
    append(new Entry(job, null, nowMs));
  }

  void commit() {
    writer.flush();
    committed.putAll(uncommitted);
    uncommitted.clear();
    committedOffset = nextOffset;
  }

  /** Starts again from the last commit, with the replay and the rest of the log still to do. */
  void crash(long heapBytes, String logId) {
    writer.close();
    assertThat(memory.usedBytes()).as("memory that was not given back").isZero();
    uncommitted.clear();
    nextOffset = committedOffset;
    start(heapBytes, logId);
  }

  void replay(int most) {
    for (int i = 0; i < most && !toReplay.isEmpty(); i++, replayed++) {
      long offset = toReplay.removeFirst();
      Entry entry = log.get((int) offset);
      writer.replay().add(entry.fragment, offset, entry.arrivalMs);
      if (toReplay.isEmpty()) {
        writer.replay().end(new long[0]);
      }
    }
  }

  void catchUp() {
    replay(Integer.MAX_VALUE);
    mergeLog();
  }

  void maintain() {
    for (boolean more = true; more; ) {
      more = writer.maintainByOneStep();
    }
  }

  JobStatus status(String job) {
    return writer.reader().progress(job).orElseThrow().status(job, nowMs, Duration.ofDays(1));
  }

  private Outcome append(Entry entry) {
    log.add(entry);
    return mergeLog();
  }

  private Outcome mergeLog() {
    Outcome last = null;
    for (; nextOffset < log.size(); nextOffset++) {
      Entry entry = log.get(nextOffset);
      if (entry.fragment == null) {
        writer.delete(entry.job, nextOffset);
        continue;
      }
      try {
        last = mergeAndOverwrite(entry);
      } catch (InvalidFragmentException refused) {
        writer.countRejected(entry.job, entry.arrivalMs);
        last = null;
      }
    }
    return last;
  }

  /** The pipeline recycles a fragment's arrays, so the writer must keep none of them. */
  private Outcome mergeAndOverwrite(Entry entry) {
    Fragment copy = FragmentCodec.decode(FragmentCodec.encode(entry.fragment));
    Outcome outcome = writer.merge(copy, nextOffset, entry.arrivalMs);
    copy.columns().forEach(column -> column.fields().values().forEach(it -> Arrays.fill(it, -1)));
    return outcome;
  }

  private void start(long heapBytes, String logId) {
    InMemoryKeyValueStore store =
        new InMemoryKeyValueStore("jobs") {
          @Override
          public boolean isOpen() {
            return true;
          }

          @Override
          public synchronized void put(Bytes key, byte[] value) {
            super.put(key, value);
            uncommitted.put(key, value);
            writtenBytes += value == null ? 0 : value.length;
          }

          /** As RocksDB's, it keeps giving the values of this moment. */
          @Override
          public synchronized <S extends Serializer<P>, P>
              KeyValueIterator<Bytes, byte[]> prefixScan(P prefix, S serializer) {
            InMemoryKeyValueStore copy = SampleJob.openStore();
            try (KeyValueIterator<Bytes, byte[]> entries = super.prefixScan(prefix, serializer)) {
              entries.forEachRemaining(entry -> copy.put(entry.key, entry.value));
            }
            return copy.all();
          }
        };
    committed.forEach(store::put);
    uncommitted.clear();
    memory = new MergeMemory(heapBytes);
    writer =
        new JobWriter(
            new TaskStore(store),
            new WriterSettings(
                Limits.DEFAULT, true, WriterSettings.CHECKPOINT_WITHIN, memory, logId, checkpoints),
            () -> nowMs,
            IllegalStateException::new);
    toReplay.clear();
    Arrays.stream(writer.replay().offsets()).forEach(toReplay::add);
    if (toReplay.isEmpty()) {
      writer.replay().end(new long[0]);
    }
  }
}
