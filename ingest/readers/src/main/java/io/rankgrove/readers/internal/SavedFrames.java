package io.rankgrove.readers.internal;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.internal.assemble.MetricNames;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.ToolStatistics;
import io.rankgrove.readers.ReadOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What the readers of saved frames share, whose rows are keyed by node, rank and thread. */
public final class SavedFrames {
  private SavedFrames() {}

  /** Says which ranks and which levels of the index a table with rows at these locations has. */
  public static void declare(
      Set<Location> locations, List<String> index, ReadOptions options, FragmentMaker out) {
    int[] ranks = locations.stream().mapToInt(Location::rank).distinct().sorted().toArray();
    FileRanks.checkGiven(options.rank(), ranks.length);
    if (ranks.length > 1 && ranks[ranks.length - 1] == ranks.length - 1) {
      out.wholeRun(ranks.length);
    }
    if (!index.containsAll(List.of("rank", "thread"))) {
      out.metadata(
          Fragment.INDEX, String.join(",", index) + (options.rank().isPresent() ? ",rank" : ""));
    }
  }

  /** Placeholders that stop inclusive or exclusive values being derived for means and rates. */
  public static List<MetricColumn> withheldPartners(
      List<MetricColumn> columns, Map<String, String> metadata) {
    ToolStatistics statistics = new ToolStatistics(metadata);
    List<MetricColumn> withheld = new ArrayList<>();
    for (MetricColumn column : columns) {
      Metric metric = column.metric();
      if (metric.combine() == Combine.SUM
          && !statistics.addsUp(metric.name())
          && columns.stream().noneMatch(c -> c.metric().name().equals(metric.partner().name()))) {
        double[] values = requireNonNull(column.fields().get(Field.VALUE));
        withheld.add(MetricColumn.of(MetricNames.withheldPartner(metric), values));
      }
    }
    return withheld;
  }

  /** The column that keeps the rows, given as positions in the shape, that have no value at all. */
  public static Optional<MetricColumn> emptyRows(
      int[] rows, List<MetricColumn> columns, Shape shape) {
    List<double[]> fields = columns.stream().flatMap(c -> c.fields().values().stream()).toList();
    int[] empty =
        Arrays.stream(rows)
            .filter(at -> fields.stream().allMatch(field -> Double.isNaN(field[at])))
            .toArray();
    if (empty.length == 0) {
      return Optional.empty();
    }
    double[] marks = Cells.absent(shape.size());
    Arrays.stream(empty).forEach(at -> marks[at] = 1);
    return Optional.of(MetricColumn.of(MetricNames.EMPTY_ROW, marks));
  }
}
