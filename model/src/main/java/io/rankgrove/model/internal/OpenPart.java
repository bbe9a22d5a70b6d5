package io.rankgrove.model.internal;

/** Something of a job that one partition holds open for reading. */
public interface OpenPart extends AutoCloseable {
  JobProgress progress();

  @Override
  void close();
}
