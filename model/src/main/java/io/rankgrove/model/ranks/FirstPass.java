package io.rankgrove.model.ranks;

import io.rankgrove.model.Edge;
import io.rankgrove.model.JobState;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.internal.assemble.Measure;
import io.rankgrove.model.internal.assemble.MetricChoice;
import io.rankgrove.model.internal.assemble.MetricScan;
import io.rankgrove.model.internal.assemble.ValueBatch;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobExtent;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.RankPositions;
import io.rankgrove.model.internal.read.ResolvedRank;
import io.rankgrove.model.internal.tree.Activities;
import io.rankgrove.model.internal.tree.Cells;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The first reading of a job: totals for every node, and the values of the first batch. */
final class FirstPass implements Consumer<ResolvedRank> {
  final MetricScan.Subject subject;
  final NodeTotals inclusive = new NodeTotals();
  final WorkTotals work;
  final Set<Edge> edges = new HashSet<>();
  final ValueBatch<Place> firstBatch;
  final JobExtent extent;

  /** Of the same moment as the totals; none where they do not bear on the verdict. */
  final RankPositions positions;

  private final AcrossRanks settings;
  private final MetricScan scan;
  private final boolean choseExclusive;
  private final NodeTotals otherChosen = new NodeTotals();

  /** Null while every rank has had one thread, since the totals of the work are then the same. */
  private @Nullable NodeTotals ofAllThreads;

  FirstPass(
      MetricScan.Subject subject,
      JobData job,
      JobSnapshot snapshot,
      AcrossRanks settings,
      MetricScan scan,
      Activities activities,
      boolean takesListeners) {
    this.scan = scan;
    boolean mayHang = subject.live() && subject.status().state() != JobState.COMPLETE;
    positions =
        mayHang && job.stretch().equals(Stretch.WHOLE) && settings.thread == null
            ? RankPositions.of(job, snapshot, settings.staleAfter)
            : new RankPositions(subject.status(), List.of());
    this.subject = subject;
    this.settings = settings;
    choseExclusive = subject.metric().chosen().equals(subject.metric().exclusive());
    extent = JobExtent.of(snapshot);
    work =
        new WorkTotals(
            scan.tree(),
            activities,
            subject.metric().exclusive(),
            OptionalInt.empty(),
            takesListeners);
    firstBatch = newBatch(0);
  }

  @Override
  public void accept(ResolvedRank rank) {
    settings.narrow(rank).ifPresent(this::add);
  }

  private void add(ResolvedRank rank) {
    MetricChoice metric = subject.metric();
    edges.addAll(rank.edges());
    if (!choseExclusive) {
      read(metric.chosen(), rank, otherChosen);
    }
    if (ofAllThreads == null && rank.threads().size() > 1) {
      ofAllThreads = work.totals.copy();
    }
    if (ofAllThreads != null) {
      read(metric.exclusive(), rank, ofAllThreads);
    }
    work.accept(rank);
    read(settings.hotPath ? metric.inclusive() : null, rank, inclusive);
    fill(firstBatch, rank);
  }

  NodeTotals chosen() {
    return choseExclusive ? exclusive() : otherChosen;
  }

  NodeTotals exclusive() {
    return ofAllThreads == null ? work.totals : ofAllThreads;
  }

  /** The tree id that explains a rank's excess. Only one rank is kept, so another is read again. */
  OptionalInt excessNode(int rank) {
    if (!work.hasKept(rank)) {
      scan.readRank(rank, again -> settings.narrow(again).ifPresent(work::keep));
    }
    return work.hasKept(rank) ? work.excessNode() : OptionalInt.empty();
  }

  ValueBatch<Place> newBatch(int firstNode) {
    return new ValueBatch<>(subject.metric().chosen(), firstNode, settings.batchValues);
  }

  void fill(ValueBatch<Place> batch, ResolvedRank rank) {
    rank.threads().forEach((thread, cells) -> batch.add(placeOf(rank.rank(), thread), cells));
  }

  private Place placeOf(int rank, int thread) {
    int groups = settings.scaling == Scaling.STRONG ? 1 : settings.nodeCount;
    if (groups == 0) {
      return new Place(rank, rank, settings.scaling == null ? Location.MERGED : thread);
    }
    int rankCount = subject.status().rankCount();
    int size = (rankCount - 1) / groups + 1;
    int first = rank - rank % size;
    return new Place(
        first, Math.max(first, Math.min(first + size, rankCount) - 1), Location.MERGED);
  }

  private static void read(@Nullable Measure measure, ResolvedRank rank, NodeTotals totals) {
    Cells cells = measure == null ? null : measure.ofRank(rank);
    if (measure != null && cells != null) {
      totals.add(cells.nodes(), measure.inUnit(cells));
    }
  }
}
