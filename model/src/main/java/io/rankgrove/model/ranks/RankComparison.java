package io.rankgrove.model.ranks;

import io.rankgrove.model.internal.base.OrderStatistics;
import io.rankgrove.model.internal.verdict.WorkSpread;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The totals of one or more ranks side by side, with mixed time counted as work or as waiting. */
final class RankComparison {
  final List<RankTime> times;
  final WorkSpread spread;
  final boolean mixedWaits;

  /** The upper median, since the ranks with the lower median of work wait that long. */
  private final double usualWaiting;

  private RankComparison(List<RankTime> times, boolean mixedWaits) {
    this.times = times;
    this.mixedWaits = mixedWaits;
    spread =
        WorkSpread.of(all(RankTime::work), new OrderStatistics(all(RankTime::total)).lowerMedian());
    usualWaiting = new OrderStatistics(all(RankTime::waiting)).upperMedian();
  }

  /**
   * Mixed time is work, unless a slow rank shows only without it, or fewer do. Then it hides the
   * waiting.
   */
  static RankComparison of(List<RankTime> times) {
    RankComparison asWork =
        new RankComparison(times.stream().map(RankTime::withMixedAsWork).toList(), false);
    if (!asWork.waitedFor().isEmpty() || times.stream().allMatch(time -> time.mixed() == 0)) {
      return asWork;
    }
    RankComparison asWaiting =
        new RankComparison(times.stream().map(RankTime::withMixedAsWaiting).toList(), true);
    List<RankTime> slow = asWaiting.standingOut(0);
    boolean clearsSome = !slow.isEmpty() && slow.size() < asWork.standingOut(0).size();
    return clearsSome || !asWaiting.waitedFor().isEmpty() ? asWaiting : asWork;
  }

  /** The same ranks as if each had been measured for equally long. */
  RankComparison scaledToOneLength() {
    return new RankComparison(times.stream().map(this::scaled).toList(), mixedWaits);
  }

  /** The ranks whose work stands out by more than noise and a margin. */
  List<RankTime> standingOut(double margin) {
    double bound = spread.slowAbove() + margin;
    return times.stream().filter(time -> time.work() > bound).toList();
  }

  /**
   * Those that stand out and also wait less than the others, by half of their excess. A rank of
   * which more has merely been measured has more waiting as well.
   */
  List<RankTime> waitedFor() {
    return standingOut(0).stream()
        .filter(time -> 2 * (usualWaiting - time.waiting()) >= time.work() - spread.median())
        .toList();
  }

  RankTime mostWork() {
    return Collections.max(times, WorkTotals.BY_WORK);
  }

  RankTime leastWaiting() {
    return Collections.min(times, Comparator.comparingDouble(RankTime::waiting));
  }

  /**
   * By how much a rank waits less than is usual, beyond what any rank's excess of work explains.
   */
  double unexplainedWaiting() {
    return usualWaiting - leastWaiting().waiting() - (mostWork().work() - spread.median());
  }

  /** The largest of some number less the smallest. */
  double range(ToDoubleFunction<RankTime> number) {
    DoubleSummaryStatistics all = times.stream().mapToDouble(number).summaryStatistics();
    return all.getMax() - all.getMin();
  }

  double mean(ToDoubleFunction<RankTime> number) {
    return times.stream().mapToDouble(number).sum() / times.size();
  }

  private RankTime scaled(RankTime time) {
    double factor = time.total() > 0 ? spread.elapsed() / time.total() : 0;
    return new RankTime(time.rank(), factor * time.work(), factor * time.waiting(), 0);
  }

  private double[] all(ToDoubleFunction<RankTime> number) {
    return times.stream().mapToDouble(number).toArray();
  }
}
