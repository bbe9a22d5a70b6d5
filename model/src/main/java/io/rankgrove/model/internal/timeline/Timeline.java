package io.rankgrove.model.internal.timeline;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Message;
import io.rankgrove.model.time.RangeSet;
import java.util.List;

/**
 * The answer to a {@link TimelineQuery}. Times count from the origin.
 *
 * @param originNs the start of the earliest window, in nanoseconds since the epoch
 * @param startNs where the first bin starts
 * @param endNs where the stretch shown ends, which the last bin may pass
 * @param resolutionNs the distance between samples where the data is coarsest; 1 if it is exact
 * @param rows by category, then by rank
 * @param ranges by rank, then by category
 */
public record Timeline(
    JobStatus status,
    boolean live,
    long originNs,
    long startNs,
    long endNs,
    long binWidthNs,
    int binCount,
    long resolutionNs,
    List<String> categories,
    List<Row> rows,
    List<United> ranges,
    List<RankSummary> summary,
    List<Message> warnings) {

  /**
   * One category on a rank, or on consecutive ranks together.
   *
   * @param coveredNs the length of its union, summed over those ranks
   * @param percent by bin; NaN where nothing was observed
   */
  public record Row(
      String category, int rank, int lastRank, int rankCount, double coveredNs, double[] percent) {}

  /**
   * The union of a category on a rank.
   *
   * @param zeroNs the instant from which the rank's times count
   */
  public record United(int rank, String category, RangeSet set, long zeroNs) {}

  /**
   * How a rank spent the stretch shown.
   *
   * @param startNs the first instant that was observed; equal to the end if none was
   * @param hiddenNs communication during compute
   */
  public record RankSummary(
      int rank,
      long startNs,
      long endNs,
      long observedNs,
      long busyNs,
      long computeNs,
      long communicationNs,
      long hiddenNs) {
    public long idleNs() {
      return observedNs - busyNs;
    }

    /** Communication that compute does not hide. */
    public long exposedNs() {
      return communicationNs - hiddenNs;
    }
  }
}
