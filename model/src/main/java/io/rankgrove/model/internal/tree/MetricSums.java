package io.rankgrove.model.internal.tree;

import io.rankgrove.model.Metric;
import java.util.LinkedHashMap;
import java.util.Map;

/** A {@link CellsSum} per metric. */
public final class MetricSums {
  private final Map<Metric, CellsSum> sums = new LinkedHashMap<>();

  /** Returns by how many numbers the sums grew. */
  public long add(Metric metric, Cells cells) {
    CellsSum sum = sums.computeIfAbsent(metric, m -> new CellsSum(m.combine()));
    long before = sum.numbers();
    sum.add(cells);
    return sum.numbers() - before;
  }

  public Map<Metric, Cells> totals() {
    Map<Metric, Cells> totals = new LinkedHashMap<>();
    sums.forEach((metric, sum) -> totals.put(metric, sum.total()));
    return totals;
  }
}
