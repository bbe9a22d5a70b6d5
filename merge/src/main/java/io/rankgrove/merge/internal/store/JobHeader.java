package io.rankgrove.merge.internal.store;

import io.rankgrove.model.internal.merge.PartitionCounters;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;

/**
 * The entry by which a job exists in a partition.
 *
 * @param stamp the offset of the last record that touched the job, by which a reader tells that
 *     nothing was committed between two of its reads
 * @param unpublished whether the job has changed since its summary was last sent on
 */
record JobHeader(PartitionCounters tally, long stamp, boolean unpublished) {

  static JobHeader decode(byte[] value) {
    AvroReader in = StoredFormat.open(value);
    return new JobHeader(
        ProgressCodec.readTally(in, StoredFormat.versionOf(value)),
        in.readLong(),
        in.readBoolean());
  }

  byte[] encode() {
    AvroWriter out = StoredFormat.start();
    ProgressCodec.write(out, tally);
    return out.writeLong(stamp).writeBoolean(unpublished).toBytes();
  }
}
