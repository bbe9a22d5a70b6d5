package io.rankgrove.model.ranks;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Field;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.internal.assemble.Measure;
import io.rankgrove.model.internal.assemble.MetricScan;
import io.rankgrove.model.internal.read.ResolvedRank;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.ToolStatistics;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The minimum, mean and maximum over ranks that a profiler wrote in place of each rank's value. */
final class ReducedRanks {
  private final AcrossRanks settings;
  private final int rankCount;
  private final Map<ToolStatistics.Role, Numbers> columns =
      new EnumMap<>(ToolStatistics.Role.class);

  /** One column by tree id. A mean's denominators count the ranks that ran each path. */
  private static final class Numbers implements Consumer<ResolvedRank> {
    final Measure measure;
    final NodeTotals values = new NodeTotals();
    final NodeTotals denominators = new NodeTotals();

    Numbers(MetricScan.Subject subject) {
      measure = subject.metric().chosen();
    }

    @Override
    public void accept(ResolvedRank rank) {
      Cells cells = measure.ofRank(rank);
      if (cells != null) {
        values.add(cells.nodes(), measure.inUnit(cells));
        double[] counts = cells.fields().get(Field.DENOMINATOR);
        if (counts != null) {
          denominators.add(cells.nodes(), counts);
        }
      }
    }
  }

  private ReducedRanks(AcrossRanks settings, int rankCount) {
    this.settings = settings;
    this.rankCount = rankCount;
  }

  /** Null unless the job has such columns for the metric. */
  static @Nullable ReducedRanks read(
      AcrossRanks settings, MetricScan scan, MetricScan.Subject subject) {
    ToolStatistics statistics = ToolStatistics.ofRanks(subject.status());
    Map<ToolStatistics.Role, String> names =
        subject.metric().summaryIn(statistics, settings.metric == null);
    if (!names.containsKey(ToolStatistics.Role.MEAN)
        || !names.containsKey(ToolStatistics.Role.MAX)) {
      return null;
    }
    if (settings.nodeCount > 0) {
      throw new BadInputException(
          "the profile has only statistics over its ranks, which cannot be grouped; leave out the node count");
    }
    ReducedRanks reduced = new ReducedRanks(settings, statistics.reducedRanks());
    names.forEach((role, name) -> reduced.columns.put(role, scan.read(name, false, Numbers::new)));
    return reduced;
  }

  /** What to tell of a job whose ranks were reduced, but not in a way that shows their spread. */
  static List<String> warnings(MetricScan.Subject subject) {
    int ranks = ToolStatistics.ofRanks(subject.status()).reducedRanks();
    return ranks < 2
        ? List.of()
        : List.of(
            "the profiler reduced the run's %d ranks to one value of '%s', with no mean and maximum beside it"
                .formatted(ranks, subject.metric().chosen().info().name()));
  }

  ColumnInfo metric() {
    return mean().measure.info();
  }

  /** As the profile says, or else the most that ran any path. */
  int rankCount() {
    return rankCount > 0
        ? rankCount
        : mean().values.nodesWithValues().stream().map(this::ranks).max().orElse(1);
  }

  boolean has(int node) {
    return !Double.isNaN(
        value(ToolStatistics.Role.MEAN, node) + value(ToolStatistics.Role.MAX, node));
  }

  /** A table that was saved without the mean's denominators still has its total. */
  int ranks(int node) {
    double ran =
        mean().denominators.ranks(node) > 0
            ? mean().denominators.sum(node)
            : Math.rint(
                value(ToolStatistics.Role.SUM, node) / value(ToolStatistics.Role.MEAN, node));
    int counted = Math.max(1, Double.isFinite(ran) ? (int) ran : rankCount);
    return rankCount > 0 ? Math.min(counted, rankCount) : counted;
  }

  /** Weak scaling counts the ranks that did not run the path, as zeros. */
  Distribution distribution(int node) {
    int ran = ranks(node);
    double total = value(ToolStatistics.Role.SUM, node);
    double sum = Double.isNaN(total) ? ran * value(ToolStatistics.Role.MEAN, node) : total;
    if (settings.scaling == Scaling.STRONG) {
      return summary(1, sum, sum, sum, 0);
    }
    double min = value(ToolStatistics.Role.MIN, node);
    double max = value(ToolStatistics.Role.MAX, node);
    return settings.scaling == Scaling.WEAK && ran < rankCount
        ? summary(rankCount, sum, Math.min(0, min), max, Double.NaN)
        : summary(ran, sum, min, max, Math.sqrt(value(ToolStatistics.Role.VARIANCE, node)));
  }

  private static Distribution summary(
      int count, double sum, double min, double max, double stddev) {
    return new Distribution(
        count,
        sum,
        min,
        Place.UNKNOWN,
        max,
        Place.UNKNOWN,
        stddev,
        Double.NaN,
        Collections.emptySortedMap(),
        0,
        List.of());
  }

  private Numbers mean() {
    return Objects.requireNonNull(columns.get(ToolStatistics.Role.MEAN));
  }

  private double value(ToolStatistics.Role role, int node) {
    Numbers column = columns.get(role);
    return column == null || column.values.ranks(node) == 0 ? Double.NaN : column.values.sum(node);
  }
}
