package io.rankgrove.schemas.internal;

import java.io.ByteArrayOutputStream;
import java.util.Optional;

/**
 * Joins the chunks of one job, given in the order in which they were written. Compaction may have
 * removed some chunks of an outdated version; its remaining chunks are ignored.
 */
public final class ChunkJoiner {
  private ByteArrayOutputStream payload = new ByteArrayOutputStream();
  private long version;
  private int nextIndex;

  /** The whole payload, if this chunk completes it. */
  public Optional<byte[]> add(Chunk chunk) {
    if (chunk.index() == 0) {
      payload = new ByteArrayOutputStream();
      version = chunk.version();
    } else if (chunk.index() != nextIndex || chunk.version() != version) {
      return Optional.empty();
    }
    payload.writeBytes(chunk.payload());
    nextIndex = chunk.index() + 1;
    return nextIndex == chunk.count() ? Optional.of(payload.toByteArray()) : Optional.empty();
  }
}
