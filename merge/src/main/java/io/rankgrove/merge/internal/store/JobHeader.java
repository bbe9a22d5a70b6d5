package io.rankgrove.merge.internal.store;

import io.rankgrove.model.internal.merge.PartitionCounters;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;

/**
 * A job's header entry. A partition has a job exactly if it has this entry.
 *
 * @param stamp differs after each change of the job
 * @param unpublished whether the job has changed since its summary was last sent on
 * @param behind whether some of its numbers are only in the fragments topic
 * @param setAside whether the merger has given up on it
 * @param warning what its readers are told of that or of a loss; else empty
 */
public record JobHeader(
    PartitionCounters counts,
    long stamp,
    boolean unpublished,
    boolean behind,
    boolean setAside,
    String warning) {
  static final JobHeader NEW = new JobHeader(PartitionCounters.EMPTY, -1, false, false, false, "");

  public static JobHeader decode(byte[] value) {
    AvroReader in = StoredFormat.open(value);
    int format = StoredFormat.versionOf(value);
    PartitionCounters counts = ProgressCodec.readTally(in, format);
    long stamp = in.readLong();
    boolean unpublished = in.readBoolean();
    return format == 1
        ? new JobHeader(counts, stamp, unpublished, false, false, "")
        : new JobHeader(
            counts, stamp, unpublished, in.readBoolean(), in.readBoolean(), in.readString());
  }

  byte[] encode() {
    AvroWriter out = StoredFormat.start();
    ProgressCodec.write(out, counts);
    return out.writeLong(stamp)
        .writeBoolean(unpublished)
        .writeBoolean(behind)
        .writeBoolean(setAside)
        .writeString(warning)
        .toBytes();
  }

  JobHeader with(PartitionCounters changed) {
    return new JobHeader(changed, stamp, unpublished, behind, setAside, warning);
  }

  public JobHeader changed() {
    return new JobHeader(counts, stamp + 1, true, behind, setAside, warning);
  }

  public JobHeader published() {
    return new JobHeader(counts, stamp, false, behind, setAside, warning);
  }

  public JobHeader withBehind(boolean isBehind) {
    return new JobHeader(counts, stamp, unpublished, isBehind, setAside, warning);
  }

  /** A job that is set aside stays so, and keeps that warning. */
  public JobHeader warned(String text, boolean setsAside) {
    return setAside ? this : new JobHeader(counts, stamp + 1, true, behind, setsAside, text);
  }
}
