package io.rankgrove.model.internal.read;

import io.rankgrove.model.internal.merge.JobProgress;

/** Something of a job that one partition holds open for reading. */
public interface OpenPart extends AutoCloseable {
  JobProgress progress();

  @Override
  void close();
}
