package io.rankgrove.merge.internal.topology;

import io.rankgrove.schemas.internal.Chunk;
import java.util.Deque;
import java.util.function.Consumer;

/** Sends a message a few chunks at a time, so that the task gets back to its records in between. */
final class ChunkSender {
  /** The pause between two steps of a publication, which bounds the rate to about 90 MB/s. */
  static final long STEP_MS = 20;

  private static final int CHUNKS_PER_STEP = 2;

  private final String job;
  private final long version;
  private final Deque<byte[]> payloads;
  private final int count;

  ChunkSender(String job, long version, Deque<byte[]> payloads) {
    this.job = job;
    this.version = version;
    this.payloads = payloads;
    count = payloads.size();
  }

  int count() {
    return count;
  }

  /** Returns whether the last chunk is sent. */
  boolean sendSome(Consumer<Chunk> out) {
    for (int sent = 0; sent < CHUNKS_PER_STEP && !payloads.isEmpty(); sent++) {
      int index = count - payloads.size();
      out.accept(new Chunk(job, version, index, count, payloads.remove()));
    }
    return payloads.isEmpty();
  }
}
