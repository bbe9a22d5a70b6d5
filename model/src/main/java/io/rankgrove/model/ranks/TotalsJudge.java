package io.rankgrove.model.ranks;

import static io.rankgrove.model.internal.base.IntegerSet.describeRanks;

import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.assemble.MetricScan;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.TimeMetrics;
import io.rankgrove.model.internal.tree.Units;
import io.rankgrove.model.internal.verdict.WorkSpread;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.stream.Collectors;

/** Judges two or more ranks by their totals of a time, and says so where those do not tell. */
final class TotalsJudge {
  /** Ranks whose measured times differ by less than this share can still be compared. */
  private static final double MOST_LAG = 0.2;

  /** Ranks whose totals are this close keep step with each other, so some of them wait. */
  private static final double IN_STEP = 0.02;

  /** The share of a rank's time from which a difference needs an explanation. */
  private static final double NOTABLE = 0.1;

  private static final double LEAST_SAMPLED_SECONDS = 0.1;

  private static final Message WAITING = Message.option("waiting");

  private final MetricScan.Subject subject;
  private final CallTree tree;
  private final WorkTotals totals;
  private final RankComparison ranks;
  private final WorkSpread spread;
  private final boolean hasWaiting;

  /** Slow ranks, a doubt, or neither for ranks that are balanced. */
  record Finding(List<RankTime> slow, Message doubt) {
    static final Finding BALANCED = slow(List.of());

    static Finding slow(List<RankTime> ranks) {
      return new Finding(ranks, Message.text(""));
    }

    static Finding unknown(String template, Object... arguments) {
      return new Finding(List.of(), Message.of(template, arguments));
    }
  }

  TotalsJudge(MetricScan.Subject subject, CallTree tree, WorkTotals totals, RankComparison ranks) {
    this.subject = subject;
    this.tree = tree;
    this.totals = totals;
    this.ranks = ranks;
    spread = ranks.spread;
    hasWaiting = totals.times().stream().anyMatch(time -> time.waiting() + time.mixed() > 0);
  }

  /** Judges ranks that have all ended. */
  Finding ofEnded() {
    if (!ranks.waitedFor().isEmpty()) {
      return Finding.slow(ranks.waitedFor());
    }
    if (ranks.unexplainedWaiting() > NOTABLE * spread.elapsed()) {
      return Finding.unknown(
          "rank %s waits least, but what it does instead was not recorded; record the whole program, as 'rankgrove run' does",
          ranks.leastWaiting().rank());
    }
    return ranks.standingOut(0).isEmpty()
        ? ofEvenWork(ranks, spread)
        : Finding.slow(ranks.standingOut(0));
  }

  /**
   * Judges ranks of which more is to come, or was lost.
   *
   * @param lagOfRanks by how much the moments differ up to which they are merged, in the metric's
   *     unit. It may read the history, and so is asked only where it matters.
   */
  Finding ofUnfinished(DoubleSupplier lagOfRanks, List<Integer> stale) {
    if (hasWaiting && !ranks.waitedFor().isEmpty()) {
      return Finding.slow(ranks.waitedFor());
    }
    double lag = lagOfRanks.getAsDouble();
    if (!hasWaiting && !ranks.standingOut(lag).isEmpty()) {
      return Finding.slow(ranks.standingOut(lag));
    }
    if (!stale.isEmpty()) {
      return ofSilence(stale);
    }
    RankComparison aligned = hasWaiting ? ranks.scaledToOneLength() : ranks;
    double apart = hasWaiting ? Math.max(lag, ranks.range(RankTime::total)) : lag;
    return apart <= MOST_LAG * spread.elapsed() && aligned.standingOut(0).isEmpty()
        ? ofEvenWork(aligned, spread)
        : ofDifferentMoments();
  }

  /** Judges ranks that ran at different times by their work, by rank, as if they had not. */
  Finding ofEvened(Map<Integer, Double> work) {
    if (work.isEmpty()) {
      return ofDifferentMoments();
    }
    RankComparison evened =
        RankComparison.of(
            work.entrySet().stream()
                .map(rank -> new RankTime(rank.getKey(), rank.getValue(), 0, 0))
                .toList());
    Set<Integer> standingOut =
        evened.standingOut(0).stream().map(RankTime::rank).collect(Collectors.toSet());
    List<RankTime> slow =
        ranks.times.stream().filter(time -> standingOut.contains(time.rank())).toList();
    return slow.isEmpty() ? ofEvenWork(evened, evened.spread) : Finding.slow(slow);
  }

  /** Judges a stretch that some unfinished ranks have not reached. */
  Finding withoutRanks(List<Integer> absent, List<Integer> stale) {
    if (hasWaiting && !ranks.waitedFor().isEmpty()) {
      return Finding.slow(ranks.waitedFor());
    }
    return stale.isEmpty()
        ? Finding.unknown(
            "the ranks are merged up to different moments, and this stretch has nothing of %s; ask with %s for a time that all have reached",
            describeRanks(absent), Message.option("until"))
        : ofSilence(stale);
  }

  private static Finding ofSilence(List<Integer> stale) {
    return Finding.unknown(
        "the ranks are merged up to different moments, since %s fell silent; ask with %s for the time before that",
        describeRanks(stale), Message.option("until"));
  }

  private Finding ofDifferentMoments() {
    return Finding.unknown(
        subject.status().state() == JobState.FAILED
            ? "the job failed, and its ranks ended at different moments; ask with %s for a time that all have reached"
            : "the ranks are merged up to different moments; ask again when more has arrived, or with %s for a time that all have reached",
        Message.option("until"));
  }

  /** The finding, unless it rests on less than a program's start varies by. */
  Finding ifLongEnough(Finding finding) {
    OptionalDouble second = Units.factor("sec", subject.metric().chosen().stored().unit());
    boolean isBrief =
        totals.threads.isSampled()
            && !finding.slow().isEmpty()
            && second.isPresent()
            && ranks.mostWork().work() - spread.median()
                < LEAST_SAMPLED_SECONDS * second.getAsDouble();
    return isBrief
        ? Finding.unknown("the ranks' work differs by only a few samples; record a longer run")
        : finding;
  }

  /** No rank's work stands out, which means balance only if no waiting can hide in the work. */
  private Finding ofEvenWork(RankComparison aligned, WorkSpread ofWork) {
    JobStatus status = subject.status();
    if (!status.missingRanks().isEmpty()) {
      return Finding.unknown(
          "none of the ranks that have data is slow, but the data of %s is needed too",
          describeRanks(status.missingRanks()));
    }
    if (totals.threads.usesGpu()) {
      return Finding.unknown(
          "no rank is slow on its CPU, but samples cannot tell a GPU's work from its waiting; a trace of PyTorch's profiler with the kernels can");
    }
    if (ofWork.isUneven()) {
      return Finding.unknown(
          "the ranks' work differs widely, and none stands out from the rest; %s shows how a path is spread",
          Message.option("path"));
    }
    WorkTotals.Difference difference = totals.largestDifference();
    double least = Math.max(NOTABLE * spread.median(), ranks.mean(RankTime::waiting));
    if (difference.size() > least && ranks.range(RankTime::work) < difference.size()) {
      return Finding.unknown(
          "waiting cannot be told from work: the ranks take equally long, but in different places, such as '%s'; name the calls that wait with %s",
          tree.node(difference.node()).name(), WAITING);
    }
    boolean seesEveryFunction =
        totals.threads.isSampled() || TimeMetrics.isCpuTime(subject.metric().chosen().stored());
    if (!hasWaiting
        && !seesEveryFunction
        && ranks.range(RankTime::total) <= IN_STEP * spread.elapsed()) {
      return Finding.unknown(
          "waiting cannot be told from work: the ranks take equally long, and no call is known to wait; record with 'rankgrove run', or name such calls with %s",
          WAITING);
    }
    if (aligned.mostWork().work() > aligned.spread.evenUpTo()) {
      return Finding.unknown(
          "the ranks' work differs by %.0f%%, which among so few ranks may be noise; record a longer run, or ask a job for the time that matters with %s",
          100 * (aligned.mostWork().work() / aligned.spread.median() - 1), Message.option("last"));
    }
    return Finding.BALANCED;
  }
}
