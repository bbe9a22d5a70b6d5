package io.rankgrove.model.internal.verdict;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.base.IntegerSet;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * An episode in which one rank worked longer than the others, window after window.
 *
 * @param untilMs the end of the last window in which it was slow
 * @param ongoing whether it has not been seen back to normal
 * @param ratio its work over that of the median rank
 * @param imbalance its work over the mean of all ranks
 * @param excessSeconds its work less that of the median rank, which is what the others waited
 */
public record Straggler(
    int rank,
    long sinceMs,
    long untilMs,
    boolean ongoing,
    double ratio,
    double imbalance,
    double excessSeconds) {
  /** The ongoing episodes come first, and within both kinds those that cost most. */
  public static final Comparator<Straggler> WEIGHTIEST_FIRST =
      Comparator.comparing(Straggler::ongoing)
          .thenComparingDouble(Straggler::excessSeconds)
          .reversed();

  public Straggler ended() {
    return new Straggler(rank, sinceMs, untilMs, false, ratio, imbalance, excessSeconds);
  }

  /** For how long both episodes went on together. */
  public long overlapMs(Straggler other) {
    return Math.max(0, Math.min(untilMs, other.untilMs) - Math.max(sinceMs, other.sinceMs));
  }

  /** Such as "ranks 8-15, all on node2, have been up to 1.5 times the mean". */
  public static String describe(List<Straggler> together, JobStatus status) {
    List<Integer> ranks = together.stream().map(Straggler::rank).distinct().sorted().toList();
    boolean one = ranks.size() == 1;
    String host = status.sharedHost(ranks);
    String verb =
        together.stream().anyMatch(Straggler::ongoing)
            ? one ? "has been" : "have been up to"
            : one ? "was" : "were up to";
    return String.format(
        Locale.ROOT,
        "%s%s %s %.1f times the mean",
        IntegerSet.describeRanks(ranks),
        host.isEmpty() ? "" : one ? " on " + host : ", all on " + host + ",",
        verb,
        together.stream().mapToDouble(Straggler::imbalance).max().orElseThrow());
  }
}
