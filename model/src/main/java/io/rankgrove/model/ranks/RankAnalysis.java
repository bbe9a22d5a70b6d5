package io.rankgrove.model.ranks;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Hashes;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Message;
import io.rankgrove.model.Node;
import io.rankgrove.model.RankStatus;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphBuilder;
import io.rankgrove.model.internal.assemble.MetricScan;
import io.rankgrove.model.internal.assemble.PathFinder;
import io.rankgrove.model.internal.assemble.TreeGraphs;
import io.rankgrove.model.internal.assemble.ValueBatch;
import io.rankgrove.model.internal.base.IntegerSet;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobStretch;
import io.rankgrove.model.internal.tree.Activities;
import io.rankgrove.model.internal.tree.Activity;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Load;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes one {@link RankReport}. Nodes have a tree id while they are read, and a graph id after. */
final class RankAnalysis {
  private static final String ONLY_STATISTICS =
      "the profiler kept only statistics over the ranks; a profile with each rank's values is needed";

  private final AcrossRanks settings;
  private final MetricScan scan;
  private final Activities activities;
  private final FirstPass firstPass;
  private final @Nullable ReducedRanks reduced;
  private final Graph graph;
  private final int[] graphIds;
  private final int[] treeIds;
  private final long[] pathIds;
  private final List<Integer> stale;
  private final JobJudge.Judgement judgement;
  private final SortedMap<Place, Double> valuesOfPath = new TreeMap<>();

  /** For a grid: by graph id, of the rows that may still be among the top ones. */
  private final Map<Integer, PathValues> samples = new HashMap<>();

  RankAnalysis(AcrossRanks settings, JobData job) {
    this.settings = settings;
    scan = new MetricScan(job);
    CallTree tree = scan.tree();
    activities =
        settings.waiting == null
            ? new Activities(tree)
            : Activities.waitingIn(tree, settings.waiting);
    FirstPass first = read(job, false);
    firstPass = first.work.threads.hasLeftOutListeners() ? read(job, true) : first;
    if (settings.thread != null && firstPass.firstBatch.places().isEmpty()) {
      throw new BadInputException(
              Message.of(
                  "no rank has a thread %s; leave out %s to see all that there are",
                  settings.thread, Message.option("thread")))
          .forOption("thread");
    }
    reduced = ReducedRanks.read(settings, scan, firstPass.subject);
    BitSet used = firstPass.chosen().nodesWithValues();
    used.or(firstPass.exclusive().nodesWithValues());
    GraphBuilder.Numbered numbered = TreeGraphs.of(tree, used, firstPass.edges);
    graph = numbered.graph();
    graphIds = numbered.ids();
    treeIds = new int[graph.size()];
    pathIds = TreeGraphs.pathIds(tree);
    for (int id = 0; id < tree.size(); id++) {
      if (graphIds[id] != Graph.NO_PARENT) {
        treeIds[graphIds[id]] = id;
      }
    }
    MetricScan.Subject subject = firstPass.subject;
    stale = subject.live() ? staleIn(job, subject.status()) : List.of();
    judgement =
        reduced == null
            ? new JobJudge(settings, job, tree, firstPass).judge(stale)
            : JobJudge.Judgement.unknown(Message.text(ONLY_STATISTICS), null);
  }

  private FirstPass read(JobData job, boolean takesListeners) {
    return scan.read(
        settings.metric,
        settings.hotPath,
        (chosen, snapshot) ->
            new FirstPass(chosen, job, snapshot, settings, scan, activities, takesListeners));
  }

  /** A rank that fell silent after a stretch lacks nothing in it. */
  private List<Integer> staleIn(JobData job, JobStatus status) {
    List<Integer> staleNow = status.staleRanks(settings.staleAfter);
    if (!(job instanceof JobStretch part && part.isPast())) {
      return staleNow;
    }
    Set<Integer> silent = Set.copyOf(staleNow);
    long endMs = part.coverage().time().endMs();
    return status.ranks().stream()
        .filter(rank -> silent.contains(rank.rank()) && rank.updatedMs() < endMs)
        .map(RankStatus::rank)
        .toList();
  }

  RankReport report() {
    MetricScan.Subject subject = firstPass.subject;
    List<PathRow> rows = rows();
    List<PathRow> top = rows.subList(0, Math.min(rows.size(), settings.top));
    List<String> warnings = new ArrayList<>(subject.warnings());
    if (reduced == null) {
      warnings.addAll(ReducedRanks.warnings(subject));
    }
    if (!stale.isEmpty()) {
      warnings.add(
          "the data of "
              + IntegerSet.describeRanks(stale)
              + " is stale, so its values may be too low");
    }
    return new RankReport(
        reduced == null ? subject.metric().chosen().info() : reduced.metric(),
        subject.status(),
        subject.live(),
        firstPass.work.threads.isSampled(),
        stale,
        judgement.verdict(),
        balance(),
        graph,
        top,
        rows.size(),
        Collections.unmodifiableSortedMap(valuesOfPath),
        settings.grid ? grid(top) : null,
        reduced == null ? 0 : reduced.rankCount(),
        List.copyOf(warnings));
  }

  private @Nullable Balance balance() {
    RankComparison ranks = judgement.ranks();
    // The bytes of messages are all in waiting calls, and say nothing of work.
    if (ranks == null
        || (!firstPass.subject.metric().chosen().isTime()
            && ranks.mean(RankTime::work) == 0
            && ranks.mean(RankTime::waiting) > 0)) {
      return null;
    }
    int rank = judgement.shownRank();
    RankTime shown =
        ranks.times.stream()
            .filter(time -> time.rank() == rank)
            .findAny()
            .orElse(new RankTime(rank, 0, 0, 0));
    OptionalInt excess =
        judgement.path().isEmpty() ? firstPass.excessNode(rank) : find(judgement.path());
    return new Balance(
        rank,
        firstPass.subject.status().sharedHost(List.of(rank)),
        shown.work(),
        shown.waiting(),
        ranks.mean(RankTime::work),
        ranks.mean(RankTime::waiting),
        ranks.spread.median(),
        excess.stream()
            .filter(id -> id < graphIds.length && graphIds[id] != Graph.NO_PARENT)
            .map(id -> graphIds[id])
            .findAny());
  }

  /** The tree id of a path of another tree. */
  private OptionalInt find(List<Node> path) {
    long wanted = 0;
    for (Node node : path) {
      wanted = Hashes.ofPath(wanted, node);
    }
    long pathId = wanted;
    return IntStream.range(0, pathIds.length).filter(id -> pathIds[id] == pathId).findFirst();
  }

  private List<PathRow> rows() {
    if (settings.hotPath) {
      return measure(HotPath.follow(graph, treeIds, firstPass));
    }
    if (settings.path != null) {
      int node = new PathFinder(graph, id -> pathIds[treeIds[id]]).find(settings.path);
      List<PathRow> rows = measure(List.of(node));
      if (rows.isEmpty()) {
        throw new BadInputException(
            "no rank has a value at '%s' itself; choose a path below it, or another metric"
                .formatted(settings.path));
      }
      return rows;
    }
    return sorted(withoutZeros(measure(IntStream.range(0, graph.size()).boxed().toList())));
  }

  /** Most frames only call others. A scaling rule says for itself what zeros mean. */
  private Stream<PathRow> withoutZeros(List<PathRow> rows) {
    ToDoubleFunction<PathRow> size =
        row -> Math.max(Math.abs(row.distribution().max()), Math.abs(row.distribution().min()));
    // Deriving an exclusive time by subtraction leaves crumbs.
    double crumb =
        firstPass.subject.metric().chosen().isTime()
            ? 1e-14 * rows.stream().mapToDouble(size).filter(Double::isFinite).sum()
            : 0;
    return rows.stream()
        .filter(row -> settings.scaling != null || !(size.applyAsDouble(row) <= crumb));
  }

  private List<PathRow> sorted(Stream<PathRow> rows) {
    ToDoubleFunction<PathRow> key =
        Objects.requireNonNullElse(settings.sortKey, Statistic.SAVING::of);
    // Waiting is a symptom, so by default it follows the work that causes it.
    boolean workFirst = settings.sortKey == null && settings.scaling != Scaling.STRONG;
    int sign = settings.ascending ? 1 : -1;
    return rows.map(
            row ->
                new Keyed(
                    row,
                    workFirst ? (row.background() ? 2 : 0) + (row.waiting() ? 1 : 0) : 0,
                    sign * key.applyAsDouble(row),
                    sign * Statistic.MEAN.of(row)))
        .sorted()
        .map(Keyed::row)
        .toList();
  }

  /** A row with what it is sorted by, worked out once. NaN comes last in either direction. */
  private record Keyed(PathRow row, int group, double key, double mean)
      implements Comparable<Keyed> {
    @Override
    public int compareTo(Keyed other) {
      int order = group != other.group ? group - other.group : Double.compare(key, other.key);
      return order != 0 ? order : Double.compare(mean, other.mean);
    }
  }

  /** Rows for those of the graph's nodes that have values, in the order given. */
  private List<PathRow> measure(List<Integer> nodes) {
    ReducedRanks given = reduced;
    if (given != null) {
      return nodes.stream()
          .map(id -> treeIds[id])
          .filter(given::has)
          .map(id -> row(id, given.ranks(id), given.distribution(id)))
          .toList();
    }
    BitSet wanted = new BitSet();
    nodes.stream()
        .map(id -> treeIds[id])
        .filter(id -> firstPass.chosen().ranks(id) > 0)
        .forEach(wanted::set);
    PathRow[] rows = new PathRow[graph.size()];
    for (ValueBatch<Place> batch = firstPass.firstBatch;
        batch != null;
        batch = nextBatch(batch, wanted)) {
      List<Place> places = batch.places();
      batch.forEachNode(
          wanted,
          (id, values, positions) ->
              rows[graphIds[id]] =
                  row(id, PathValues.of(places, values, positions, scalingOf(id))));
      if (settings.grid && !settings.hotPath && settings.path == null) {
        // Rows of zeros are never listed, so they must not take a listed row's place.
        List<PathRow> known = Arrays.stream(rows).filter(Objects::nonNull).toList();
        Stream<PathRow> top = sorted(withoutZeros(known)).stream().limit(settings.top);
        samples.keySet().retainAll(top.map(PathRow::node).collect(Collectors.toSet()));
      }
    }
    return nodes.stream().map(id -> rows[id]).filter(Objects::nonNull).toList();
  }

  /** A rank without a sample in a function has spent no time there, so it counts as zero. */
  private @Nullable Scaling scalingOf(int treeId) {
    return settings.scaling == null && scan.tree().node(treeId).isSampled()
        ? Scaling.WEAK
        : settings.scaling;
  }

  private @Nullable ValueBatch<Place> nextBatch(ValueBatch<Place> done, BitSet wanted) {
    int first = wanted.nextSetBit(done.endNode());
    if (first < 0) {
      return null;
    }
    ValueBatch<Place> batch = firstPass.newBatch(first);
    scan.readAgain(rank -> settings.narrow(rank).ifPresent(part -> firstPass.fill(batch, part)));
    return batch;
  }

  private PathRow row(int treeId, PathValues sample) {
    if (settings.path != null) {
      valuesOfPath.putAll(sample.byPlace());
    }
    if (settings.grid) {
      samples.put(graphIds[treeId], sample);
    }
    boolean sharesWithAll =
        settings.scaling == null && firstPass.subject.metric().chosen().isAdditive();
    return row(
        treeId,
        firstPass.chosen().ranks(treeId),
        sample.distribution(settings.percents, sharesWithAll));
  }

  private PathRow row(int treeId, int ranks, Distribution values) {
    return new PathRow(
        graphIds[treeId],
        pathIds[treeId],
        waits(treeId),
        scan.tree().node(treeId).isSampled(),
        firstPass.work.threads.isBackground(treeId),
        ranks,
        values);
  }

  /** A mixed region waits where the verdict has found the waiting in it. */
  private boolean waits(int treeId) {
    RankComparison ranks = judgement.ranks();
    Activity activity = activities.of(treeId);
    return activity.load() == Load.MIXED
        ? ranks != null && (ranks.mixedWaits || firstPass.work.threads.offloads())
        : activity.waits();
  }

  /** Has no places where the profiler reduced the ranks itself. */
  private ValueGrid grid(List<PathRow> rows) {
    List<Place> places = reduced == null ? firstPass.firstBatch.places() : List.of();
    Map<Integer, double[]> values = new HashMap<>();
    for (PathRow row : rows) {
      PathValues sample = samples.get(row.node());
      values.put(row.node(), sample == null ? new double[0] : sample.at(places));
    }
    return new ValueGrid(places, values);
  }
}
