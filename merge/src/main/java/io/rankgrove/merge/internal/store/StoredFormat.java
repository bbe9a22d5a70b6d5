package io.rankgrove.merge.internal.store;

import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;

/** The format version, with which every stored value and every message between stages starts. */
public final class StoredFormat {
  /** Format 2 adds starts and failures to headers, ledgers and progress. */
  public static final int VERSION = 2;

  /** A value that a newer release has stored, as it may have on an outside cluster. */
  public static final class UnknownFormatException extends IllegalStateException {
    private UnknownFormatException(int version) {
      super(
          "a stored value has format %s, and this release reads up to format %s; run the newer release that wrote it"
              .formatted(version, VERSION));
    }
  }

  private StoredFormat() {}

  public static AvroWriter start() {
    return start(new AvroWriter());
  }

  static AvroWriter start(AvroWriter empty) {
    return empty.writeInt(VERSION);
  }

  public static int versionOf(byte[] value) {
    return new AvroReader(value).readInt();
  }

  /** A reader that stands after the version. */
  public static AvroReader open(byte[] value) {
    AvroReader in = new AvroReader(value);
    int version = in.readInt();
    if (version < 1 || version > VERSION) {
      throw new UnknownFormatException(version);
    }
    return in;
  }
}
