package io.rankgrove.merge.internal.store;

import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;

/** The format version, with which every stored value and every message between stages starts. */
public final class StoredFormat {
  /** Format 2 adds starts and failures to headers, ledgers and progress. */
  public static final int VERSION = 2;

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
      throw new IllegalStateException(
          "a stored value has format "
              + version
              + ", and this release reads up to format "
              + VERSION
              + "; run the newer release that wrote it");
    }
    return in;
  }
}
