package io.rankgrove.merge.internal.publish;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.summary.MemoryAllowance;
import io.rankgrove.schemas.internal.InputRecords;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Deque;

/** Collects a message as the payloads of its chunks, so that it is never held in one array. */
final class PayloadWriter {
  /** A consumer joins the chunks into one array. */
  private static final int MAX_CHUNKS = Integer.MAX_VALUE / InputRecords.TARGET_BYTES;

  private final MemoryAllowance memory;
  private final Deque<byte[]> full = new ArrayDeque<>();
  private final ByteArrayOutputStream open = new ByteArrayOutputStream();

  PayloadWriter(MemoryAllowance memory) {
    this.memory = memory;
  }

  void write(byte[] bytes) {
    memory.take(bytes.length);
    for (int at = 0; at < bytes.length; ) {
      if (open.size() == InputRecords.TARGET_BYTES) {
        cut();
      }
      int length = Math.min(bytes.length - at, InputRecords.TARGET_BYTES - open.size());
      open.write(bytes, at, length);
      at += length;
    }
  }

  Deque<byte[]> finish() {
    cut();
    return full;
  }

  private void cut() {
    if (full.size() == MAX_CHUNKS) {
      throw new BadInputException("it takes more than 2 GB; record fewer paths or metrics");
    }
    full.add(open.toByteArray());
    open.reset();
  }
}
