package io.rankgrove.readers.internal;

import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import java.io.InputStream;

/** Refuses to read past {@link Limit#INPUT_BYTES}. */
public final class LimitedStream extends CountedStream {
  public LimitedStream(InputStream in, Limits limits) {
    super(in, bytes -> limits.check(Limit.INPUT_BYTES, bytes, "the number of bytes read so far"));
  }
}
