package io.rankgrove.client;

import java.io.IOException;
import java.util.List;

/** Where a {@link BatchingSink} puts encoded records. Only that sink's thread uses it. */
interface RecordDestination {
  /** Returns once all are stored. The exception's message is a line for the user. */
  void store(List<byte[]> records) throws IOException;

  default void finish() {}
}
