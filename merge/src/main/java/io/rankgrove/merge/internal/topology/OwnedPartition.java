package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.store.JobSource;
import java.util.OptionalLong;

/** What other threads know of a running task of the first stage. Thread-safe. */
final class OwnedPartition {
  private static final long UNKNOWN = -1;

  private final int number;
  private final JobSource jobs;
  private volatile boolean owned = true;
  private volatile boolean readable;
  private volatile long neededFrom = UNKNOWN;
  private volatile boolean behind;

  OwnedPartition(int number, JobSource jobs) {
    this.number = number;
    this.jobs = jobs;
  }

  boolean isOwned() {
    return owned;
  }

  void giveUp() {
    owned = false;
  }

  void setReadable(boolean isReadable) {
    readable = isReadable;
  }

  JobSource read() {
    if (!readable) {
      throw new NotReadyException("partition " + number + " is catching up");
    }
    return jobs;
  }

  /** The first offset that a successor would read, if that is known yet. */
  OptionalLong neededFrom() {
    long offset = neededFrom;
    return offset == UNKNOWN ? OptionalLong.empty() : OptionalLong.of(offset);
  }

  void setNeededFrom(long offset) {
    neededFrom = offset;
  }

  /** Whether a successor might have to read back records that are merged. */
  boolean isBehind() {
    return behind;
  }

  void setBehind(boolean isBehind) {
    behind = isBehind;
  }
}
