package io.rankgrove.merge.internal.publish;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.summary.MemoryAllowance;
import io.rankgrove.schemas.internal.AvroReader;
import java.nio.ByteBuffer;
import java.util.Deque;

/** Reads a message out of the payloads of its chunks, and lets go of each that it has passed. */
final class PayloadReader {
  private final Deque<byte[]> payloads;
  private final MemoryAllowance memory;
  private ByteBuffer current = ByteBuffer.allocate(0);
  private long remaining;

  /** The payloads' bytes have been taken from the allowance. */
  PayloadReader(Deque<byte[]> payloads, MemoryAllowance memory) {
    this.payloads = payloads;
    this.memory = memory;
    payloads.forEach(payload -> remaining += payload.length);
  }

  long remaining() {
    return remaining;
  }

  /** The bytes that follow a length of four bytes. */
  AvroReader section() {
    return new AvroReader(read(read(Integer.BYTES).getInt()));
  }

  /** Copies only what spans several chunks. */
  ByteBuffer read(int length) {
    if (length < 0 || length > remaining) {
      throw new BadInputException("a partition's summary ends early");
    }
    remaining -= length;
    if (length > 0 && !current.hasRemaining()) {
      advance();
    }
    if (length <= current.remaining()) {
      return slice(length);
    }
    ByteBuffer joined = ByteBuffer.allocate(length).put(current);
    while (joined.hasRemaining()) {
      advance();
      joined.put(slice(Math.min(joined.remaining(), current.remaining())));
    }
    return joined.flip();
  }

  private ByteBuffer slice(int length) {
    ByteBuffer slice = current.slice(current.position(), length);
    current.position(current.position() + length);
    return slice;
  }

  private void advance() {
    memory.giveBack(current.capacity());
    current = ByteBuffer.wrap(payloads.remove());
  }
}
