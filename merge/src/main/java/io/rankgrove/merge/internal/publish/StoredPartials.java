package io.rankgrove.merge.internal.publish;

import io.rankgrove.model.internal.summary.MemoryAllowance;
import io.rankgrove.schemas.internal.Chunk;
import io.rankgrove.schemas.internal.InputRecords;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** A job's partials on their way out of the store, a few chunks at a time. */
public final class StoredPartials {
  /** How far the reading has come. */
  public enum State {
    READING,
    READ,
    /** A partial is still arriving, or another has begun to replace it. */
    INCOMPLETE
  }

  private static final int CHUNKS_PER_STEP = 8;

  /** Of partials that cannot fit, as much is read as may hold their progress. */
  private static final int SHARE_FOR_PROGRESS = 8;

  private record Stored(int partition, long version, int chunks, Deque<byte[]> payloads) {}

  private final TreeStore store;
  private final String job;
  private final List<Stored> partials = new ArrayList<>();
  private long bytes;
  private boolean fits = true;
  private int maxChunks;

  /** Reads the first chunk of each. */
  public StoredPartials(TreeStore store, String job, int partitions) {
    this.store = store;
    this.job = job;
    for (int partition = 0; partition < partitions; partition++) {
      Chunk first = store.chunk(job, partition, 0);
      if (first != null) {
        Deque<byte[]> payloads = new ArrayDeque<>(List.of(first.payload()));
        partials.add(new Stored(partition, first.version(), first.count(), payloads));
        bytes += (long) first.count() * first.payload().length;
      }
    }
  }

  /** Their size at most. */
  public long bytes() {
    return bytes;
  }

  /** Reads on for a bounded time. Every call must be given the same allowance. */
  public State read(MemoryAllowance memory) {
    if (maxChunks == 0) {
      long leftBytes = memory.leftBytes();
      long chunksEach = leftBytes / InputRecords.TARGET_BYTES / Math.max(1, partials.size());
      fits = bytes <= leftBytes;
      maxChunks = fits ? Integer.MAX_VALUE : (int) Math.max(1, chunksEach / SHARE_FOR_PROGRESS);
      memory.take(fits ? bytes : 0);
    }
    int read = 0;
    for (Stored partial : partials) {
      while (partial.payloads.size() < Math.min(partial.chunks, maxChunks)) {
        if (read++ == CHUNKS_PER_STEP) {
          return State.READING;
        }
        Chunk chunk = store.chunk(job, partial.partition, partial.payloads.size());
        if (chunk == null || chunk.version() != partial.version) {
          return State.INCOMPLETE;
        }
        partial.payloads.add(chunk.payload());
      }
    }
    return State.READ;
  }

  List<Deque<byte[]>> payloads() {
    return partials.stream().map(Stored::payloads).toList();
  }

  void requireAllRead(MemoryAllowance memory) {
    if (!fits) {
      throw memory.exceeded();
    }
  }
}
