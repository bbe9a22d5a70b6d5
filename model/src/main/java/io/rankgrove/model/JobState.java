package io.rankgrove.model;

import java.util.Locale;

/** Whether more of a job is to come. */
public enum JobState {
  RUNNING,
  /** Every rank has sent its last fragment. */
  COMPLETE,
  /** Not complete, and quiet for too long. */
  STALLED,
  /** A rank has said that it died, and has not been restarted. */
  FAILED,
  /** Still sending, but every rank waits and none progresses. Only a server says so. */
  HUNG;

  /** Whether its ranks are still sending. */
  @Internal
  public boolean isSending() {
    return this == RUNNING || this == HUNG;
  }

  /** The state as users read it. */
  @Internal
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
