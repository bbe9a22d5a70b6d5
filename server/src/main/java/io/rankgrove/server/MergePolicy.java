package io.rankgrove.server;

import io.rankgrove.merge.internal.active.WriterSettings;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.views.option.Durations;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How jobs are merged and kept.
 *
 * @param expireAfter the silence after which a job is deleted; null for never
 * @param checkpointWithin how long sums may stay on the heap alone, however few fragments come
 */
public record MergePolicy(
    int partitions,
    int standbys,
    int storeMib,
    Duration stallAfter,
    @Nullable Duration expireAfter,
    boolean history,
    boolean publishesPaths,
    Duration checkpointWithin) {
  public static final MergePolicy DEFAULT =
      new MergePolicy(4, 0, 192, Duration.ofMinutes(1), null, true);

  /** The others bound only what one instance reads and answers. */
  private static final List<Limit> LIMITS_OF_MERGING =
      List.of(
          Limit.DEPTH, Limit.LABEL_BYTES, Limit.NODES, Limit.METRICS, Limit.RANKS, Limit.RANGES);

  public MergePolicy(
      int partitions,
      int standbys,
      int storeMib,
      Duration stallAfter,
      @Nullable Duration expireAfter,
      boolean history) {
    this(
        partitions,
        standbys,
        storeMib,
        stallAfter,
        expireAfter,
        history,
        false,
        WriterSettings.CHECKPOINT_WITHIN);
  }

  /** The options that all instances must share, where they are not the defaults. */
  List<String> sharedOptions(Limits limits) {
    List<String> options = new ArrayList<>();
    for (Limit limit : LIMITS_OF_MERGING) {
      if (limits.get(limit) != limit.defaultValue()) {
        options.add("--limit=" + limit.option() + "=" + limits.get(limit));
      }
    }
    if (!stallAfter.equals(DEFAULT.stallAfter)) {
      options.add("--stall-after=" + exactly(stallAfter));
    }
    if (expireAfter != null) {
      options.add("--expire-after=" + exactly(expireAfter));
    }
    if (!history) {
      options.add("--no-history");
    }
    if (publishesPaths) {
      options.add("--publish-paths");
    }
    return options;
  }

  private static String exactly(Duration duration) {
    String rounded = Durations.describe(duration);
    return Durations.parse(rounded).equals(Optional.of(duration))
        ? rounded
        : duration.toMillis() + "ms";
  }

  public MergePolicy withoutHistory() {
    return new MergePolicy(
        partitions,
        standbys,
        storeMib,
        stallAfter,
        expireAfter,
        false,
        publishesPaths,
        checkpointWithin);
  }

  public MergePolicy withCheckpointWithin(Duration within) {
    return new MergePolicy(
        partitions, standbys, storeMib, stallAfter, expireAfter, history, publishesPaths, within);
  }
}
