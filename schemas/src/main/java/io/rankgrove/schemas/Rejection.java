package io.rankgrove.schemas;

import io.rankgrove.model.Internal;
import io.rankgrove.model.RejectReason;

/**
 * A record of {@link Topics#rejected}. {@code Rejection.avsc} describes each field.
 *
 * @param reason the name of a {@link RejectReason}, possibly one of a later release
 */
public record Rejection(
    String job,
    int rank,
    String reason,
    String message,
    int partition,
    long offset,
    long receivedMs,
    int size,
    byte[] content) {
  @Internal
  public Rejection {}

  public static Rejection decode(byte[] record) {
    return FragmentCodec.decodeRejection(record);
  }

  @Internal
  public byte[] encode() {
    return FragmentCodec.encodeRejection(this);
  }
}
