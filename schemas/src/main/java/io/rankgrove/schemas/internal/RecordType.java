package io.rankgrove.schemas.internal;

import io.rankgrove.model.RejectReason;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/** The schemas, and the single-object header by which a record names its own. */
public enum RecordType {
  FRAGMENT("Fragment", 0xE7DD6C17E92D9920L),
  RANGES("Ranges", 0xF1EE07345E0C4F7AL),
  JOB_DELETION("JobDeletion", 0xEA1FD05F5F085114L),
  SOURCE_REVISION("SourceRevision", 0x367449B5717ADF1CL),
  RESTORATION("Restoration", 0xA1A1B0E0B4E797E3L),
  JOB_EDIT("JobEdit", 0x1184369C38EE8CBFL),
  REJECTION("Rejection", 0xEDBA2AFC7BBA68BFL),
  CHUNK("Chunk", 0x3823FD197DB994A1L),
  MERGED_TREE("MergedTree", 0xE9DCD233C2E6AE0FL);

  private static final byte[] MARKER = {(byte) 0xC3, 0x01};
  private static final int HEADER_BYTES = MARKER.length + Long.BYTES;

  /** What users send to the fragments topic, in any encoding. */
  static final List<RecordType> SENDABLE = List.of(FRAGMENT, RANGES, JOB_DELETION, SOURCE_REVISION);

  /** What a server takes in. Each starts with the job's name. */
  static final List<RecordType> INPUT =
      List.of(FRAGMENT, RANGES, JOB_DELETION, SOURCE_REVISION, RESTORATION);

  /** What the fragments topic carries: also the edits that a server writes itself. */
  static final List<RecordType> MERGEABLE =
      Stream.concat(INPUT.stream(), Stream.of(JOB_EDIT)).toList();

  private final String file;

  /** Given, so that a recorder need not load a JSON parser into its program to work it out. */
  private final long fingerprint;

  /** Parsed at the first use of any. */
  private static final class Parsed {
    static final Schema[] SCHEMAS =
        Arrays.stream(values()).map(Parsed::parse).toArray(Schema[]::new);

    private static Schema parse(RecordType type) {
      try (InputStream text =
          RecordType.class.getResourceAsStream("/io/rankgrove/schemas/" + type.file)) {
        return new Schema.Parser().parse(text);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  RecordType(String name, long fingerprint) {
    file = name + ".avsc";
    this.fingerprint = fingerprint;
  }

  public Schema schema() {
    return Parsed.SCHEMAS[ordinal()];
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
