package io.rankgrove.model.internal.read;

import io.rankgrove.model.internal.history.Coverage;

/** A stretch of a job's history, read as a job. */
public interface StretchData extends JobData {
  /** That of the latest {@link #open}. */
  Coverage coverage();
}
