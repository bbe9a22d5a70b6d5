package io.rankgrove.server;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How jobs are merged and kept.
 *
 * @param expireAfter the silence after which a job is deleted; null for never
 */
public record MergePolicy(
    int partitions,
    int standbys,
    int storeMib,
    Duration stallAfter,
    @Nullable Duration expireAfter,
    boolean history) {
  public static final MergePolicy DEFAULT =
      new MergePolicy(4, 0, 192, Duration.ofMinutes(1), null, true);

  public MergePolicy withoutHistory() {
    return new MergePolicy(partitions, standbys, storeMib, stallAfter, expireAfter, false);
  }
}
