package io.rankgrove.model.ranks;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Message;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Node;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.internal.assemble.Measure;
import io.rankgrove.model.internal.assemble.MetricScan;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.RankLoads;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.TimeMetrics;
import io.rankgrove.model.internal.tree.Units;
import io.rankgrove.model.internal.verdict.Holdup;
import io.rankgrove.model.internal.verdict.Holdups;
import io.rankgrove.model.internal.verdict.Straggler;
import io.rankgrove.model.internal.verdict.UnequalLives;
import io.rankgrove.model.ranks.RankVerdict.Kind;
import io.rankgrove.model.ranks.TotalsJudge.Finding;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Makes one verdict of a job's open calls, its totals and its history, in that order of weight. */
final class JobJudge {
  private static final Stretch NEWEST = Stretch.last(Duration.ofSeconds(15));

  private final AcrossRanks settings;
  private final FirstPass firstPass;
  private final JobData job;
  private final MetricScan.Subject subject;
  private final JobStatus status;
  private final CallTree tree;
  private final WorkTotals totals;

  /**
   * A verdict, and the rank to show beside it.
   *
   * @param ranks null if no rank has work to compare
   * @param path where the shown rank is slow, if the totals do not show that
   */
  record Judgement(
      RankVerdict verdict, @Nullable RankComparison ranks, int shownRank, List<Node> path) {
    static Judgement unknown(Message reason, @Nullable RankComparison ranks) {
      return new Judgement(
          new RankVerdict(Kind.UNKNOWN, List.of(), "", List.of(), reason),
          ranks,
          ranks == null ? 0 : ranks.mostWork().rank(),
          List.of());
    }
  }

  JobJudge(AcrossRanks settings, JobData job, CallTree tree, FirstPass firstPass) {
    this.settings = settings;
    this.job = job;
    this.tree = tree;
    this.firstPass = firstPass;
    subject = firstPass.subject;
    status = subject.status();
    totals = firstPass.work;
  }

  Judgement judge(List<Integer> stale) {
    List<RankTime> times = totals.times();
    RankComparison ranks = times.isEmpty() ? null : RankComparison.of(times);
    Measure metric = subject.metric().chosen();
    if (!metric.isTime()) {
      return Judgement.unknown(
          Message.of(
              "'%s' is no time, so it does not tell who waits for whom; choose a time with %s",
              metric.info().name(), Message.option("metric")),
          ranks);
    }
    if (ranks == null) {
      return Judgement.unknown(
          Message.of(
              "'%s' has no exclusive values, so waiting cannot be told from work; choose another with %s",
              metric.info().name(), Message.option("metric")),
          null);
    }
    boolean unfinished = subject.live() && status.state() != JobState.COMPLETE;
    Optional<Holdup> holdup =
        Holdups.find(firstPass.positions, Holdups.NOTABLE_STAY).filter(Holdup::isSerious);
    if (holdup.isPresent()) {
      return ofHoldup(holdup.get(), ranks);
    }
    if (times.size() == 1) {
      return status.rankCount() == 1 && !status.metadata().containsKey(MetricScan.COLLAPSED_RANKS)
          ? conclude(Finding.BALANCED, ranks, Optional.empty())
          : Judgement.unknown(
              Message.text("there are values of only one rank; those of the others are needed too"),
              ranks);
    }
    TotalsJudge judge = new TotalsJudge(subject, tree, totals, ranks);
    boolean wantsEpisodes = subject.live() && mayHaveEpisodes();
    Optional<RankLoads> loads =
        wantsEpisodes ? RankLoads.read(job, Stretch.WHOLE, firstPass.extent) : Optional.empty();
    Optional<RankLoads> ofMetric = loads.filter(this::areOfThisMetric);
    Map<Boolean, List<RankStatus>> goingByTimed = going(times);
    List<Integer> absent =
        unfinished ? absentFromStretch(requireNonNull(goingByTimed.get(false))) : List.of();
    Finding finding;
    if (status.isPushed() && absent.isEmpty() && ofMetric.isPresent()) {
      finding = judge.ofEvened(UnequalLives.evenedWork(ofMetric.orElseThrow()));
    } else if (!unfinished) {
      finding = judge.ofEnded();
    } else if (absent.isEmpty()) {
      List<RankStatus> going = requireNonNull(goingByTimed.get(true));
      finding =
          judge.ofUnfinished(() -> lag(wantsEpisodes ? loads : newestLoads(going), going), stale);
    } else {
      finding = judge.withoutRanks(absent, stale);
    }
    return conclude(judge.ifLongEnough(finding), ranks, ofMetric);
  }

  /** The history has one wall time, divided by the default rules, for the default threads. */
  private boolean mayHaveEpisodes() {
    return settings.waiting == null
        && settings.thread == null
        && (TimeMetrics.isWallTime(metric())
            || (status.isPushed() && TimeMetrics.hasTimeUnit(metric())));
  }

  private boolean areOfThisMetric(RankLoads loads) {
    return Metric.baseName(metric().name()).equals(loads.metric().name());
  }

  private Metric metric() {
    return subject.metric().chosen().stored();
  }

  private Judgement ofHoldup(Holdup holdup, RankComparison ranks) {
    Set<Integer> cause = Set.copyOf(holdup.ranks());
    List<RankTime> holding = ranks.times.stream().filter(t -> cause.contains(t.rank())).toList();
    long silentBeforeMs = status.updatedMs() - status.longestQuietMs(settings.staleAfter);
    boolean isSilent =
        status.ranks().stream()
            .anyMatch(rank -> cause.contains(rank.rank()) && rank.updatedMs() < silentBeforeMs);
    if (holdup.isHang() || holding.isEmpty() || isSilent) {
      return Judgement.unknown(
          Message.of(
              "%s: %s; %s shows every rank's call",
              holdup.isHang() ? "the job hangs" : "the job is held up",
              holdup.message(),
              Message.option("where-now")),
          ranks);
    }
    return new Judgement(
        slow(holdup.ranks(), List.of(), Message.text(holdup.message())),
        ranks,
        Collections.max(holding, WorkTotals.BY_WORK).rank(),
        List.of());
  }

  private Judgement conclude(Finding finding, RankComparison ranks, Optional<RankLoads> loads) {
    JobEpisodes history = new JobEpisodes(job, status, loads, this::pathInTotals);
    List<RankVerdict.Episode> episodes = history.described();
    List<Straggler> stragglers = history.weighty();
    SortedSet<Integer> slow = new TreeSet<>();
    finding.slow().forEach(time -> slow.add(time.rank()));
    stragglers.forEach(straggler -> slow.add(straggler.rank()));
    if (slow.isEmpty()) {
      Finding even = finding.equals(Finding.BALANCED) ? history.ofEvenTotals() : finding;
      Kind kind = even.equals(Finding.BALANCED) ? Kind.BALANCED : Kind.UNKNOWN;
      return new Judgement(
          new RankVerdict(kind, List.of(), "", episodes, even.doubt()),
          ranks,
          ranks.mostWork().rank(),
          List.of());
    }
    RankVerdict verdict = slow(List.copyOf(slow), episodes, Message.text(""));
    // What is slow now matters more than what has been.
    if (finding.slow().isEmpty() || (!stragglers.isEmpty() && stragglers.get(0).ongoing())) {
      Straggler first = stragglers.get(0);
      return new Judgement(verdict, ranks, first.rank(), history.pathOf(first));
    }
    return new Judgement(
        verdict, ranks, Collections.max(finding.slow(), WorkTotals.BY_WORK).rank(), List.of());
  }

  private RankVerdict slow(List<Integer> ranks, List<RankVerdict.Episode> episodes, Message why) {
    return new RankVerdict(Kind.SLOW, ranks, status.sharedHost(ranks), episodes, why);
  }

  private List<Node> pathInTotals(int rank) {
    OptionalInt node = firstPass.excessNode(rank);
    return node.isPresent() ? tree.path(node.getAsInt()) : List.of();
  }

  /** The unfinished ranks, by whether they have a value in the totals. */
  private Map<Boolean, List<RankStatus>> going(List<RankTime> times) {
    Set<Integer> timed = times.stream().map(RankTime::rank).collect(Collectors.toSet());
    return status.ranks().stream()
        .filter(rank -> !rank.finished())
        .collect(Collectors.partitioningBy(rank -> timed.contains(rank.rank())));
  }

  /** A rank that has not reached the stretch is in neither its totals nor its loads. */
  private List<Integer> absentFromStretch(List<RankStatus> untimed) {
    return job.stretch().equals(Stretch.WHOLE) || settings.thread != null
        ? List.of()
        : untimed.stream().map(RankStatus::rank).toList();
  }

  /** Enough of them to tell how far each rank is merged. */
  private Optional<RankLoads> newestLoads(List<RankStatus> going) {
    return RankLoads.read(job, NEWEST, firstPass.extent)
        .flatMap(
            newest ->
                mergedUntilMs(newest, going).count() == going.size()
                    ? Optional.of(newest)
                    : RankLoads.read(job, Stretch.WHOLE, firstPass.extent));
  }

  /** By the senders' clocks if there is a history, and else by the times of arrival. */
  private double lag(Optional<RankLoads> loads, List<RankStatus> going) {
    if (!TimeMetrics.hasTimeUnit(metric())) {
      return 0;
    }
    LongSummaryStatistics untilMs =
        loads
            .map(all -> mergedUntilMs(all, going))
            .orElseGet(() -> going.stream().mapToLong(RankStatus::updatedMs))
            .summaryStatistics();
    double lagMs = untilMs.getCount() == 0 ? 0 : (double) (untilMs.getMax() - untilMs.getMin());
    return lagMs * Units.factor("ms", metric().unit()).orElseThrow();
  }

  private static LongStream mergedUntilMs(RankLoads loads, List<RankStatus> ranks) {
    Set<Integer> wanted = ranks.stream().map(RankStatus::rank).collect(Collectors.toSet());
    long endMs = loads.windows().get(loads.windows().size() - 1).endMs();
    return loads.ranks().stream()
        .filter(rank -> wanted.contains(rank.rank()))
        .mapToLong(rank -> Math.min(endMs, rank.mergedUntilMs()));
  }
}
