package io.rankgrove.readers.internal;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Refuses to read past {@link Limit#INPUT_BYTES}. */
public final class LimitedStream extends FilterInputStream {
  private final Limits limits;
  private long bytesRead;

  public LimitedStream(InputStream in, Limits limits) {
    super(in);
    this.limits = limits;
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

  private void count(int bytes) {
    bytesRead += bytes;
    limits.check(Limit.INPUT_BYTES, bytesRead, "the number of bytes read so far");
  }
}
