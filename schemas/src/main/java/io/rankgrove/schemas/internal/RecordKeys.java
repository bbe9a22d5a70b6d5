package io.rankgrove.schemas.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The key of a fragment, which spreads a job over partitions and keeps each rank in one. */
public final class RecordKeys {
  private static final int RANKS_PER_GROUP = 32;

  private RecordKeys() {}

  /** The UTF-8 bytes of {@code JOB/GROUP}, where the group is the rank divided by 32. */
  public static byte[] of(String job, int rank) {
    return (job + '/' + rank / RANKS_PER_GROUP).getBytes(UTF_8);
  }
}
