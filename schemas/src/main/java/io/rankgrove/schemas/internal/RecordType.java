package io.rankgrove.schemas.internal;

import io.rankgrove.model.RejectReason;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;

/** The schemas, and the single-object header by which a record names its own. */
public enum RecordType {
  FRAGMENT("Fragment"),
  RANGES("Ranges"),
  JOB_DELETION("JobDeletion"),
  SOURCE_REVISION("SourceRevision"),
  RESTORATION("Restoration"),
  REJECTION("Rejection"),
  CHUNK("Chunk"),
  MERGED_TREE("MergedTree");

  private static final byte[] MARKER = {(byte) 0xC3, 0x01};
  private static final int HEADER_BYTES = MARKER.length + Long.BYTES;

  /** What users send to the fragments topic, in any encoding. */
  static final List<RecordType> SENDABLE = List.of(FRAGMENT, RANGES, JOB_DELETION, SOURCE_REVISION);

  /** What the fragments topic carries. Each starts with the job's name. */
  static final List<RecordType> INPUT =
      List.of(FRAGMENT, RANGES, JOB_DELETION, SOURCE_REVISION, RESTORATION);

  private final String file;

  @SuppressWarnings("ImmutableEnumChecker") // Never changed after parsing.
  private final Schema schema;

  private final long fingerprint;

  RecordType(String name) {
    file = name + ".avsc";
    try (InputStream text = RecordType.class.getResourceAsStream("/io/rankgrove/schemas/" + file)) {
      schema = new Schema.Parser().parse(text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    fingerprint = SchemaNormalization.parsingFingerprint64(schema);
  }

  public Schema schema() {
    return schema;
  }

  /** Whether its records belong to one rank, which follows the job's name. */
  public boolean hasRank() {
    return this == FRAGMENT || this == RANGES || this == RESTORATION;
  }

  /** A writer that holds this type's header. */
  public AvroWriter start() {
    return start(new AvroWriter());
  }

  AvroWriter start(AvroWriter out) {
    return out.writeRaw(MARKER).writeFixedLong(fingerprint);
  }

  /** A reader positioned after the header of a record, which must be of this type. */
  public AvroReader open(byte[] record) {
    AvroReader in = new AvroReader(record);
    readHeader(in, List.of(this));
    return in;
  }

  /** Whether a record in single-object encoding may start here. */
  public static boolean isMarkerAt(byte[] bytes, int at) {
    return at + 1 < bytes.length && bytes[at] == MARKER[0] && bytes[at + 1] == MARKER[1];
  }

  static RecordType readHeader(AvroReader in, List<RecordType> expected) {
    if (in.remaining() < HEADER_BYTES || !Arrays.equals(in.readRaw(MARKER.length), MARKER)) {
      throw RejectReason.NOT_AVRO.because(
          "the record is not in Avro's single-object encoding; start it with the bytes C3 01 and"
              + " the fingerprint of %s",
          expected.get(0).file);
    }
    long found = in.readFixedLong();
    for (RecordType type : expected) {
      if (type.fingerprint == found) {
        return type;
      }
    }
    throw RejectReason.UNKNOWN_SCHEMA.because(
        "the record names the schema %016x, but %s of this release is %016x (CRC-64-AVRO, sent"
            + " little-endian); use that file unchanged, or upgrade Rankgrove",
        found, expected.get(0).file, expected.get(0).fingerprint);
  }
}
