package io.rankgrove.readers.internal;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.LongConsumer;

/** Tells a listener how many bytes have been read or skipped, after each step. */
public class CountedStream extends FilterInputStream {
  private final LongConsumer listener;
  private long bytesRead;

  CountedStream(InputStream in, LongConsumer listener) {
    super(in);
    this.listener = listener;
  }

  @Override
  public int read() throws IOException {
    int value = in.read();
    count(value < 0 ? 0 : 1);
    return value;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int bytes = in.read(buffer, offset, length);
    count(Math.max(bytes, 0));
    return bytes;
  }

  @Override
  public long skip(long wanted) throws IOException {
    long bytes = in.skip(wanted);
    count(bytes);
    return bytes;
  }

  private void count(long bytes) {
    bytesRead += bytes;
    listener.accept(bytesRead);
  }
}
