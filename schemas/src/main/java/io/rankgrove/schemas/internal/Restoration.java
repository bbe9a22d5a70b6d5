package io.rankgrove.schemas.internal;

import io.rankgrove.model.RejectReason;
import io.rankgrove.model.internal.saved.SavedPiece;

/** The record of {@code Restoration.avsc}, which describes each field. */
public record Restoration(String job, int rank, long savedId, long sequence, byte[] piece) {
  /** Asks every partition whether the saved job can be restored as this job. */
  public static Restoration check(String job, long savedId) {
    return new Restoration(job, RecordAddress.NO_RANK, savedId, 0, new byte[0]);
  }

  public static Restoration decode(byte[] record) {
    AvroReader in = RecordType.RESTORATION.open(record);
    Restoration restoration =
        new Restoration(
            in.readString(), in.readInt(), in.readLong(), in.readLong(), in.readBytes());
    in.expectEnd();
    return restoration;
  }

  public byte[] encode() {
    return RecordType.RESTORATION
        .start()
        .writeString(job)
        .writeInt(rank)
        .writeLong(savedId)
        .writeLong(sequence)
        .writeBytes(piece)
        .toBytes();
  }

  /** Throws {@link InvalidFragmentException} unless it holds a sound piece of its rank. */
  public SavedPiece decodePiece(FragmentDecoder fragments) {
    SavedPiece decoded = SavedPieceCodec.decode(piece, fragments);
    if (decoded.rank() != rank) {
      throw RejectReason.BAD_FIELD.because(
          "a piece of rank %d was sent as one of rank %d", decoded.rank(), rank);
    }
    return decoded;
  }
}
