package io.rankgrove.model.diff;

import io.rankgrove.model.Combine;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.internal.assemble.Measure;
import io.rankgrove.model.internal.assemble.MetricChoice;
import io.rankgrove.model.internal.assemble.MetricScan;
import io.rankgrove.model.internal.read.ResolvedRank;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.NamePaths;
import io.rankgrove.model.internal.tree.ToolStatistics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Reduces the ranks of a job to a {@link RunProfile} as they pass. */
final class RunReader implements Consumer<ResolvedRank> {
  private final MetricScan.Subject subject;
  private final CallTree tree;
  private final OverRanks over;
  private final Combine fold;
  private final ToolStatistics statistics;
  private final NamePaths paths = new NamePaths();
  private final Reduced chosen;
  private final Reduced exclusive;

  RunReader(MetricScan.Subject subject, CallTree tree, OverRanks over) {
    this.subject = subject;
    this.tree = tree;
    this.over = over;
    fold = over == OverRanks.MAX ? Combine.MAX : Combine.SUM;
    statistics = ToolStatistics.ofRanks(subject.status());
    MetricChoice metric = subject.metric();
    chosen = new Reduced(metric.chosen());
    Measure own = Objects.requireNonNullElse(metric.exclusive(), metric.chosen());
    exclusive = own.equals(metric.chosen()) ? chosen : new Reduced(own);
  }

  @Override
  public void accept(ResolvedRank rank) {
    chosen.add(rank);
    if (!exclusive.equals(chosen)) {
      exclusive.add(rank);
    }
  }

  /** The profiler's own maximum over ranks, for a column that holds only their total. */
  Optional<String> profilersMaximum(boolean eitherForm) {
    return over == OverRanks.MAX && chosen.measure.isAdditive()
        ? Optional.ofNullable(
            subject.metric().summaryIn(statistics, eitherForm).get(ToolStatistics.Role.MAX))
        : Optional.empty();
  }

  RunProfile profile(String source) {
    ColumnInfo info = chosen.measure.info();
    List<String> warnings = new ArrayList<>(subject.warningsAsWholeRun());
    if (over == OverRanks.MAX && chosen.isTotalOverRanks()) {
      warnings.add("the profiler added its ranks up, so this is their total and not their maximum");
    }
    return new RunProfile(
        source,
        subject.status(),
        info,
        Math.max(chosen.ranks, statistics.reducedRanks()),
        subject.metric().exclusive() == null
            ? Double.NaN
            : exclusive.finish(exclusive.total, exclusive.ranks),
        warnings,
        new RunProfile.Paths(
            IntStream.range(0, paths.size()).map(paths::parent).toArray(),
            IntStream.range(0, paths.size()).mapToObj(paths::name).toList(),
            chosen.byPath(),
            exclusive.byPath()));
  }

  private final class Reduced {
    final Measure measure;
    double total = Double.NaN;
    int ranks;
    private double[] folded = {};
    private int[] counts = {};

    Reduced(Measure measure) {
      this.measure = measure;
    }

    void add(ResolvedRank rank) {
      Cells byNode = measure.ofRank(rank);
      if (byNode == null) {
        return;
      }
      Cells cells = paths.place(tree, byNode, measure.combine());
      if (paths.size() > counts.length) {
        counts = Arrays.copyOf(counts, 2 * paths.size());
        folded = Arrays.copyOf(folded, counts.length);
      }
      double[] values = measure.inUnit(cells);
      double rankTotal = 0;
      for (int i = 0; i < values.length; i++) {
        if (!Double.isNaN(values[i])) {
          int path = cells.nodes()[i];
          folded[path] = counts[path]++ == 0 ? values[i] : fold.apply(folded[path], values[i]);
          rankTotal += values[i];
        }
      }
      total = fold.apply(total, rankTotal);
      ranks++;
    }

    double[] byPath() {
      return IntStream.range(0, paths.size())
          .mapToDouble(
              path ->
                  path < counts.length && counts[path] > 0
                      ? finish(folded[path], measure.isAdditive() ? ranks : counts[path])
                      : Double.NaN)
          .toArray();
    }

    double finish(double value, int count) {
      int among = isTotalOverRanks() ? statistics.reducedRanks() : count;
      return over == OverRanks.MEAN ? value / among : value;
    }

    boolean isTotalOverRanks() {
      return statistics.reducedRanks() > 1 && measure.isAdditive();
    }
  }
}
