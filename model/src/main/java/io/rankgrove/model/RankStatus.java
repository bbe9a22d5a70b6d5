package io.rankgrove.model;

import java.util.Optional;

/**
 * What is known of a rank that has sent something.
 *
 * @param lives the most sources that add to one metric of one thread: above 1, the rank was
 *     restarted or the job's name was used twice
 * @param finished whether it has ended well, which a rank with a failure has not
 * @param updatedMs when its latest fragment arrived, since the epoch
 * @param failure how it died, unless it has been restarted since
 */
public record RankStatus(
    int rank,
    String host,
    int threads,
    int lives,
    boolean finished,
    long updatedMs,
    Optional<RankFailure> failure) {
  @Internal
  public RankStatus {}

  RankStatus endedIfQuietSince(long timeMs) {
    boolean ended = finished || (failure.isEmpty() && updatedMs <= timeMs);
    return new RankStatus(rank, host, threads, lives, ended, updatedMs, failure);
  }
}
