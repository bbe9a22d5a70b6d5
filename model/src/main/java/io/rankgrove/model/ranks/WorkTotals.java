package io.rankgrove.model.ranks;

import io.rankgrove.model.internal.assemble.Measure;
import io.rankgrove.model.internal.read.ResolvedRank;
import io.rankgrove.model.internal.tree.Activities;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Load;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Adds up each rank's work and waiting, and keeps the values of one rank to explain its excess. */
final class WorkTotals implements Consumer<ResolvedRank> {
  /** The most work comes last, and of equals the lowest rank. */
  static final Comparator<RankTime> BY_WORK =
      Comparator.comparingDouble((RankTime time) -> time.work() + time.mixed())
          .thenComparing(RankTime::rank, Comparator.reverseOrder());

  final JudgedThreads threads;

  /** Of the threads by which the ranks are judged. */
  final NodeTotals totals = new NodeTotals();

  private final CallTree tree;
  private final Activities activities;
  private final OptionalInt wanted;
  private final List<RankTime> times = new ArrayList<>();
  private JudgedThreads.@Nullable Reading kept;

  /** The node of work at which some rank is farthest from the mean, and by how much. */
  record Difference(int node, double size) {}

  /** Keeps the wanted rank, or else the one that works longest. */
  WorkTotals(
      CallTree tree,
      Activities activities,
      @Nullable Measure exclusive,
      OptionalInt wanted,
      boolean takesListeners) {
    this.tree = tree;
    this.activities = activities;
    this.wanted = wanted;
    threads = new JudgedThreads(tree, activities, exclusive, takesListeners);
  }

  @Override
  public void accept(ResolvedRank rank) {
    JudgedThreads.Reading reading = threads.read(rank);
    if (reading == null) {
      return;
    }
    times.add(reading.time());
    totals.add(reading.nodes(), reading.values());
    if (wanted.isPresent()
        ? rank.rank() == wanted.getAsInt()
        : kept == null || BY_WORK.compare(reading.time(), kept.time()) > 0) {
      kept = reading;
    }
  }

  /** Ascending by rank. */
  List<RankTime> times() {
    times.sort(Comparator.comparingInt(RankTime::rank));
    return List.copyOf(times);
  }

  /** Keeps a rank that has been added before, in place of the one kept so far. */
  void keep(ResolvedRank rank) {
    kept = threads.read(rank);
  }

  boolean hasKept(int rank) {
    return kept != null && kept.time().rank() == rank;
  }

  /** The tree id that explains the kept rank's excess over the mean, if it has any. */
  OptionalInt excessNode() {
    JudgedThreads.Reading slow = kept;
    if (slow == null) {
      return OptionalInt.empty();
    }
    double[] excess = new double[tree.size()];
    Arrays.setAll(excess, node -> -totals.sum(node) / times.size());
    for (int i = 0; i < slow.nodes().length; i++) {
      excess[slow.nodes()[i]] += Double.isNaN(slow.values()[i]) ? 0 : slow.values()[i];
    }
    // What the rank has less of in a mixed region, the others have waited there.
    Arrays.setAll(
        excess,
        node ->
            switch (activities.of(node).load()) {
              case WORK -> excess[node];
              case WAITING -> 0;
              case MIXED -> Math.max(0, excess[node]);
            });
    // Below this, an excess is only the rounding of the mean.
    double least = 1e-9 * Math.abs(slow.time().total());
    int found =
        threads.isSampled()
            ? ExcessFunction.find(tree, excess, least)
            : ExcessFunction.findExact(tree, activities, excess, least);
    return found < 0 ? OptionalInt.empty() : OptionalInt.of(found);
  }

  /** Of size 0 if the waiting that hides in the main threads is known from their collectives. */
  Difference largestDifference() {
    Difference largest = new Difference(0, 0);
    for (int node = 0; node < tree.size() && !threads.offloads(); node++) {
      if (totals.ranks(node) > 0 && activities.of(node).load() == Load.WORK) {
        double mean = totals.sum(node) / times.size();
        double min = totals.ranks(node) < times.size() ? 0 : totals.min(node);
        double size = Math.max(totals.max(node) - mean, mean - min);
        largest = size > largest.size ? new Difference(node, size) : largest;
      }
    }
    return largest;
  }
}
