package io.rankgrove.schemas.internal;

import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.JobNames;

/**
 * Where a record of the fragments topic belongs, read from its first bytes.
 *
 * @param rank {@link #NO_RANK} for a deletion, revision or edit, which goes to every partition
 */
public record RecordAddress(RecordType type, String job, int rank) {
  public static final int NO_RANK = -1;

  /** Throws {@link InvalidFragmentException} if the type, job or rank cannot be read. */
  public static RecordAddress of(byte[] record) {
    AvroReader in = new AvroReader(record);
    RecordType type = RecordType.readHeader(in, RecordType.MERGEABLE);
    String job = JobNames.check(in.readString());
    if (type == RecordType.JOB_DELETION) {
      in.expectEnd();
    }
    return new RecordAddress(type, job, type.hasRank() ? in.readInt() : NO_RANK);
  }

  public boolean isForEveryPartition() {
    return !type.hasRank() || (type == RecordType.RESTORATION && rank == NO_RANK);
  }

  public byte[] key() {
    return RecordKeys.of(job, rank);
  }
}
