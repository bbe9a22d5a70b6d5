package io.rankgrove.schemas.internal;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.internal.split.FragmentSplitter;
import io.rankgrove.model.internal.split.RangesSplitter;
import io.rankgrove.model.time.TimeRanges;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/** Makes and frames the records of the fragments topic. */
public final class InputRecords {
  /** The largest record that the topics take. A path of 10,000 nodes cannot be split further. */
  public static final int MAX_BYTES = 8_000_000;

  /** Room for the largest record with its key, its headers and the batch around it. */
  public static final int MAX_BATCH_BYTES = 8 << 20;

  /** The target size of parts and chunks, below the 1 MiB that Kafka clients allow by default. */
  public static final int TARGET_BYTES = 900_000;

  private InputRecords() {}

  /** The records of a fragment: one, or the parts of a large one. */
  public static List<byte[]> of(Fragment fragment) {
    return partsOf(fragment).stream().map(EncodedPart::bytes).toList();
  }

  /** The records of time ranges: one, or the parts of many ranges. */
  public static List<byte[]> of(TimeRanges ranges) {
    return partsOf(ranges).stream().map(EncodedPart::bytes).toList();
  }

  public static List<EncodedPart> partsOf(Fragment fragment) {
    List<Fragment> parts =
        fragment.partCount() > 1
            ? List.of(fragment)
            : FragmentSplitter.split(fragment, TARGET_BYTES, MAX_BYTES);
    return checked(parts.stream().map(FragmentEncoder::encodePart).toList());
  }

  public static List<EncodedPart> partsOf(TimeRanges ranges) {
    return checked(
        RangesSplitter.split(ranges, TARGET_BYTES).stream().map(RangesCodec::encodePart).toList());
  }

  private static List<EncodedPart> checked(List<EncodedPart> parts) {
    parts.forEach(part -> checkSize(part.bytes()));
    return parts;
  }

  /** The record as one of another job, which every type of record names first. */
  public static byte[] withJob(byte[] record, String job) {
    AvroReader in = new AvroReader(record);
    RecordType.readHeader(in, RecordType.INPUT);
    int start = record.length - in.remaining();
    in.readString();
    return EncodedPart.splice(
        record, start, record.length - in.remaining(), new AvroWriter().writeString(job));
  }

  /** Refuses a record that the topic would not take. */
  public static void checkSize(byte[] record) {
    if (record.length > MAX_BYTES) {
      throw RejectReason.LIMIT_EXCEEDED.because(
          "a record has %,d bytes, past the limit of %,d; split the fragment into parts",
          record.length, MAX_BYTES);
    }
  }

  public static byte[] deletion(String job) {
    return RecordType.JOB_DELETION.start().writeString(JobNames.check(job)).toBytes();
  }

  /** The job that the merger would erase on reading this record, if any. */
  public static Optional<String> jobDeletedBy(byte[] record) {
    try {
      return Optional.of(RecordAddress.of(record))
          .filter(address -> address.type() == RecordType.JOB_DELETION)
          .map(RecordAddress::job);
    } catch (InvalidFragmentException rejectedByTheMerger) {
      return Optional.empty();
    }
  }

  /** To be sent after the fragments of the source's new version. */
  public static byte[] revision(String job, String source, long sequence) {
    return RecordType.SOURCE_REVISION
        .start()
        .writeString(JobNames.check(job))
        .writeString(source)
        .writeLong(sequence)
        .toBytes();
  }

  /**
   * Cuts the next record off a heap buffer of concatenated ones, without validating its fields.
   *
   * @throws InvalidFragmentException if its end cannot be found
   */
  public static byte[] next(ByteBuffer records) {
    AvroReader in = new AvroReader(records);
    in.skip(RecordType.readHeader(in, RecordType.INPUT).schema());
    byte[] record = new byte[records.remaining() - in.remaining()];
    records.get(record);
    return record;
  }

  /**
   * Throws {@link InvalidFragmentException} unless {@link #next} would cut off just these bytes.
   */
  public static void checkFraming(byte[] record) {
    checkSize(record);
    AvroReader in = new AvroReader(record);
    in.skip(RecordType.readHeader(in, RecordType.INPUT).schema());
    in.expectEnd();
  }

  /** The fields of {@code SourceRevision.avsc} after the job. */
  public record Revision(String source, long sequence) {
    public static Revision decode(byte[] record) {
      AvroReader in = RecordType.SOURCE_REVISION.open(record);
      in.readString();
      Revision revision = new Revision(in.readString(), in.readLong());
      in.expectEnd();
      return revision;
    }
  }
}
