package io.rankgrove.model.internal;

import io.rankgrove.model.frame.Scope;

/** A merged job that can be read, wherever it is kept. */
@FunctionalInterface
public interface JobData {
  /**
   * Opens the job as it is now. The scope's rank and its choice of statistics narrow what is read;
   * the caller applies the rest and closes the snapshot.
   */
  JobSnapshot open(Scope scope);
}
