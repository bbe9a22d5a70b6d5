package io.rankgrove.server.pressure;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A queue of bytes: the first on the heap, and the rest in a temporary file. Not thread-safe. */
public final class SpillBuffer implements Futures.Resource {
  static final int MIB = 1 << 20;

  /** So much needs neither the shared heap nor the disk, so small requests always get through. */
  private static final int OWN_HEAP_BYTES = 64 << 10;

  private static final int MOST_HEAP_BYTES = 8 * MIB;
  private static final int CHUNK_OVERHEAD_BYTES = 128;
  private static final int READ_BYTES = 128 << 10;

  private final Semaphore sharedHeapBytes;
  private final Semaphore sharedFileMib;
  private final BooleanSupplier diskHasRoom;
  private final Deque<ByteBuffer> chunks = new ArrayDeque<>();
  private int heapBytes;
  private @Nullable FileChannel file;
  private int fileMib;
  private long written;
  private long read;

  SpillBuffer(Semaphore sharedHeapBytes, Semaphore sharedFileMib, BooleanSupplier diskHasRoom) {
    this.sharedHeapBytes = sharedHeapBytes;
    this.sharedFileMib = sharedFileMib;
    this.diskHasRoom = diskHasRoom;
  }

  /** Takes all the bytes, or none if there is no room. */
  public boolean offer(ByteBuffer bytes) throws IOException {
    int length = bytes.remaining();
    if (length == 0) {
      return true;
    }
    if (file == null && resizeHeap((long) heapBytes + length + CHUNK_OVERHEAD_BYTES)) {
      chunks.add(ByteBuffer.allocate(length).put(bytes).flip());
      return true;
    }
    for (; (long) fileMib * MIB < written + length; fileMib++) {
      if (!diskHasRoom.getAsBoolean() || !sharedFileMib.tryAcquire()) {
        return false;
      }
    }
    if (file == null) {
      file =
          FileChannel.open(
              Files.createTempFile("rankgrove-", ".spill"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    while (bytes.hasRemaining()) {
      written += file.write(bytes, written);
    }
    return true;
  }

  /** Removes some of the first bytes, and none only if it is empty. */
  public ByteBuffer take() throws IOException {
    ByteBuffer chunk = chunks.poll();
    if (chunk != null) {
      resizeHeap(heapBytes - chunk.remaining() - CHUNK_OVERHEAD_BYTES);
      return chunk;
    }
    chunk = ByteBuffer.allocate((int) Math.min(READ_BYTES, written - read));
    if (file != null) {
      if (file.read(chunk, read) <= 0) {
        throw new EOFException("a temporary file was cut short");
      }
      read += chunk.position();
      if (read == written) {
        dropFile();
      }
    }
    return chunk.flip();
  }

  public boolean isEmpty() {
    return chunks.isEmpty() && file == null;
  }

  @Override
  public void close() {
    chunks.clear();
    resizeHeap(0);
    try {
      dropFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean resizeHeap(long bytes) {
    if (bytes > MOST_HEAP_BYTES) {
      return false;
    }
    int more = Math.max((int) bytes, OWN_HEAP_BYTES) - Math.max(heapBytes, OWN_HEAP_BYTES);
    if (more < 0) {
      sharedHeapBytes.release(-more);
    } else if (!sharedHeapBytes.tryAcquire(more)) {
      return false;
    }
    heapBytes = (int) bytes;
    return true;
  }

  private void dropFile() throws IOException {
    FileChannel dropped = file;
    file = null;
    sharedFileMib.release(fileMib);
    fileMib = 0;
    written = 0;
    read = 0;
    if (dropped != null) {
      dropped.close();
    }
  }
}
