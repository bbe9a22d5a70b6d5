package io.rankgrove.model;

/**
 * What is known of a rank that has sent something.
 *
 * @param lives the most sources that add to one metric of one thread: above 1, the rank was
 *     restarted or the job's name was used twice
 * @param updatedMs when its latest fragment arrived, since the epoch
 */
public record RankStatus(
    int rank, String host, int threads, int lives, boolean finished, long updatedMs) {
  @Internal
  public RankStatus {}
}
