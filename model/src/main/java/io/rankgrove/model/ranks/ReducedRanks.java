package io.rankgrove.model.ranks;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Field;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.internal.assemble.Measure;
import io.rankgrove.model.internal.assemble.MetricScan;
import io.rankgrove.model.internal.read.ResolvedRank;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.ToolStatistics;
import io.rankgrove.model.internal.tree.ToolStatistics.Role;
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
  private final Map<Role, Numbers> columns = new EnumMap<>(Role.class);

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
    Map<Role, String> names = subject.metric().summaryIn(statistics, settings.metric == null);
    if (!names.containsKey(Role.MEAN) || !names.containsKey(Role.MAX)) {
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

  /** Warns of a job whose profiler reduced its ranks without giving a mean and a maximum. */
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
    return !Double.isNaN(value(Role.MEAN, node) + value(Role.MAX, node));
  }

  /** A table that was saved without the mean's denominators still has its total. */
  int ranks(int node) {
    double ran =
        mean().denominators.ranks(node) > 0
            ? mean().denominators.sum(node)
            : Math.rint(value(Role.SUM, node) / value(Role.MEAN, node));
    int counted = Math.max(1, Double.isFinite(ran) ? (int) ran : rankCount);
    return rankCount > 0 ? Math.min(counted, rankCount) : counted;
  }

  /** Weak scaling counts the ranks that did not run the path, as zeros. */
  Distribution distribution(int node) {
    int ran = ranks(node);
    double total = value(Role.SUM, node);
    double sum = Double.isNaN(total) ? ran * value(Role.MEAN, node) : total;
    if (settings.scaling == Scaling.STRONG) {
      return summary(1, 0, sum, sum, sum, 0);
    }
    int absent = settings.scaling == null ? Math.max(0, rankCount - ran) : 0;
    double min = value(Role.MIN, node);
    double max = value(Role.MAX, node);
    return settings.scaling == Scaling.WEAK && ran < rankCount
        ? summary(rankCount, 0, sum, Math.min(0, min), max, Double.NaN)
        : summary(ran, absent, sum, min, max, Math.sqrt(value(Role.VARIANCE, node)));
  }

  private static Distribution summary(
      int count, int absent, double sum, double min, double max, double stddev) {
    return new Distribution(
        count,
        absent,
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
    return Objects.requireNonNull(columns.get(Role.MEAN));
  }

  private double value(Role role, int node) {
    Numbers column = columns.get(role);
    return column == null || column.values.ranks(node) == 0 ? Double.NaN : column.values.sum(node);
  }
}
