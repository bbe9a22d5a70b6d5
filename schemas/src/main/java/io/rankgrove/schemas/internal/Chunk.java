package io.rankgrove.schemas.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.model.RejectReason;
import java.util.regex.Pattern;

/** A record of {@code Chunk.avsc}: a piece of a payload that may be too large for one record. */
public record Chunk(String job, long version, int index, int count, byte[] payload) {

  public static Chunk decode(byte[] record) {
    AvroReader in = RecordType.CHUNK.open(record);
    return new Chunk(in.readString(), in.readLong(), in.readInt(), in.readInt(), in.readBytes());
  }

  public byte[] encode() {
    return RecordType.CHUNK
        .start()
        .writeString(job)
        .writeLong(version)
        .writeInt(index)
        .writeInt(count)
        .writeBytes(payload)
        .toBytes();
  }

  /** A chunk's key in a compacted topic: {@code JOB/NUMBER} in UTF-8. */
  public record Key(String job, int number) {
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,9}");

    public static Key decode(byte[] key) {
      String text = new String(key, UTF_8);
      int slash = text.lastIndexOf('/');
      if (slash < 0 || !NUMBER.matcher(text.substring(slash + 1)).matches()) {
        throw RejectReason.MALFORMED.because(
            "a record's key is not JOB/NUMBER; only Rankgrove may write to this topic");
      }
      return new Key(text.substring(0, slash), Integer.parseInt(text.substring(slash + 1)));
    }

    public byte[] encode() {
      return (job + '/' + number).getBytes(UTF_8);
    }
  }
}
