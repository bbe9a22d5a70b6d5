package io.rankgrove.readers.internal.caliper;

import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.tree.ToolStatistics;

/** An attribute as a metric. A mean travels as a ratio of a sum and a count, so that it merges. */
final class AttributeMetric {
  final int index;
  final Aggregation aggregation;
  final Metric metric;
  final String title;

  private final String hiddenCount;
  private final String total;

  AttributeMetric(int index, Attribute attribute, String name) {
    this.index = index;
    title = attribute.alias();
    aggregation = Aggregation.of(attribute.name());
    metric =
        new Metric(
            name,
            attribute.unit().isEmpty() ? aggregation.impliedUnit() : attribute.unit(),
            1,
            aggregation.isInclusive(),
            false,
            aggregation.combine(),
            aggregation.isAveraged());
    hiddenCount = "avg.count#" + aggregation.operand();
    total = "sum#" + aggregation.operand();
  }

  /** How many values a record's mean stands for. */
  double weight(Snapshot record, double mean) {
    if (aggregation.role() == ToolStatistics.Role.MEAN) {
      double[] counts = {
        record.number(hiddenCount), Math.rint(record.number(total) / mean), record.number("count")
      };
      for (double count : counts) {
        if (count >= 1 && Double.isFinite(count)) {
          return count;
        }
      }
    }
    return 1;
  }
}
