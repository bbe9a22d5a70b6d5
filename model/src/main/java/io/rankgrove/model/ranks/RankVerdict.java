package io.rankgrove.model.ranks;

import io.rankgrove.model.Internal;
import io.rankgrove.model.Message;
import java.util.List;

/**
 * Whether any rank holds the others up.
 *
 * @param slowRanks ascending, and empty unless the kind is {@link Kind#SLOW}
 * @param slowHost the host of all slow ranks; empty if they have several or none
 * @param episodes the times in which ranks were slow, the ongoing ones first and then the costliest
 */
public record RankVerdict(
    Kind kind,
    List<Integer> slowRanks,
    String slowHost,
    List<Episode> episodes,
    @Internal Message explanation) {
  @Internal
  public RankVerdict {}

  public enum Kind {
    SLOW,
    BALANCED,
    /** The data does not tell; {@link RankVerdict#reason} says why. */
    UNKNOWN
  }

  /**
   * A time in which some ranks were slow together.
   *
   * @param host that of all these ranks; empty if they have several or none
   * @param ongoing whether they were still slow in the job's newest data
   * @param imbalance the slowest one's work in that time over the mean of all ranks
   * @param path where that rank's excess was; empty if that is not known
   */
  public record Episode(
      List<Integer> ranks,
      String host,
      long sinceMs,
      long untilMs,
      boolean ongoing,
      double imbalance,
      List<String> path) {
    @Internal
    public Episode {}
  }

  /**
   * Why the verdict is unknown and what would settle it, or where a slow rank holds all others up
   * at this moment. Else empty.
   */
  public String reason() {
    return explanation.toString();
  }
}
