package io.rankgrove.schemas;

import io.rankgrove.model.Internal;
import io.rankgrove.model.RejectReason;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.RecordType;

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
    AvroReader in = RecordType.REJECTION.open(record);
    return new Rejection(
        in.readString(),
        in.readInt(),
        in.readString(),
        in.readString(),
        in.readInt(),
        in.readLong(),
        in.readLong(),
        in.readInt(),
        in.readBytes());
  }

  @Internal
  public byte[] encode() {
    return RecordType.REJECTION
        .start()
        .writeString(job)
        .writeInt(rank)
        .writeString(reason)
        .writeString(message)
        .writeInt(partition)
        .writeLong(offset)
        .writeLong(receivedMs)
        .writeInt(size)
        .writeBytes(content)
        .toBytes();
  }
}
