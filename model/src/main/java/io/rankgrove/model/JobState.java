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
  FAILED;

  /** The state as users read it. */
  @Internal
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
