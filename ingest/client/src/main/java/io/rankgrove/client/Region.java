package io.rankgrove.client;

/**
 * A region that a thread has entered. Open it in a try-with-resources statement: the object is
 * reused for the next call of the same path.
 */
public interface Region extends AutoCloseable {
  /**
   * Leaves the region, and any still open inside it. Does nothing on another thread than the one
   * that entered, or if the region is not open.
   */
  @Override
  void close();
}
