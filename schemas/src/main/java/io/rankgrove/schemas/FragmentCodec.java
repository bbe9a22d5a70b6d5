package io.rankgrove.schemas;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Internal;
import io.rankgrove.model.Limits;
import io.rankgrove.schemas.internal.FragmentDecoder;
import io.rankgrove.schemas.internal.FragmentEncoder;

/** Fragments as bytes, in Avro's single-object encoding of {@code Fragment.avsc}. */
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
}
