package io.rankgrove.schemas;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Internal;
import io.rankgrove.model.Limits;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.FragmentDecoder;
import io.rankgrove.schemas.internal.FragmentEncoder;
import io.rankgrove.schemas.internal.RecordType;

/** Fragments and their rejections as bytes, in Avro's single-object encoding. */
@Internal
public final class FragmentCodec {
  private FragmentCodec() {}

  /** One record, however large. A publisher splits large trees first. */
  public static byte[] encode(Fragment fragment) {
    return FragmentEncoder.encode(fragment);
  }

  /**
   * Reads and checks a record.
   *
   * @throws InvalidFragmentException with the reason that the merger would give
   */
  public static Fragment decode(byte[] record) {
    return new FragmentDecoder(Limits.DEFAULT).decode(record);
  }

  static byte[] encodeRejection(Rejection rejection) {
    return RecordType.REJECTION
        .start()
        .writeString(rejection.job())
        .writeInt(rejection.rank())
        .writeString(rejection.reason())
        .writeString(rejection.message())
        .writeInt(rejection.partition())
        .writeLong(rejection.offset())
        .writeLong(rejection.receivedMs())
        .writeInt(rejection.size())
        .writeBytes(rejection.content())
        .toBytes();
  }

  static Rejection decodeRejection(byte[] record) {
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
}
