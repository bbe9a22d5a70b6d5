package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.tree.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Combines two frames row by row, in the units of the left one. */
enum Arithmetic {
  ADD,
  SUBTRACT,
  MULTIPLY,
  DIVIDE;

  GraphFrame apply(GraphFrame left, GraphFrame right) {
    Set<String> warnings = new LinkedHashSet<>(left.run().warnings());
    right.run().warnings().forEach(warning -> warnings.add("in the right frame, " + warning));
    for (Column column : left.columns()) {
      if (column.info().isMetric()) {
        checkCounterpart(column.info(), right).ifPresent(warnings::add);
      }
    }
    Alignment both = new Alignment(left, right);
    List<Column> columns = new ArrayList<>();
    for (Column column : left.columns()) {
      ColumnInfo info = column.info();
      Optional<Column> other =
          right.findColumn(column.name()).filter(c -> c.info().quantity() == info.quantity());
      if (info.quantity() == Quantity.PLAIN) {
        columns.add(plain(column, other, both));
      } else if (other.isPresent() && keeps(info)) {
        columns.add(combine(column, other.get(), both));
      }
    }
    RunInfo run = left.run();
    return both.frame(
        MetricColumnGroups.complete(columns),
        new RunInfo(run.parameters(), run.metadata(), run.status(), List.copyOf(warnings)));
  }

  /** Per-call statistics survive only addition, which pools the calls of both frames. */
  private boolean keeps(ColumnInfo info) {
    return this == ADD || info.isAmount() || info.quantity() == Quantity.MEAN;
  }

  private Column combine(Column left, Column right, Alignment both) {
    ColumnInfo info = left.info();
    double factor = factor(right.info(), info);
    double[] result = both.left.first(left.values());
    if (this == ADD || this == SUBTRACT) {
      Combine rule = info.isAmount() ? Combine.SUM : info.combine().orElse(Combine.SUM);
      both.right.combineInto(result, right.values(), this == ADD ? factor : -factor, rule);
    } else {
      double[] other = MetricColumnGroups.scaled(both.right.first(right.values()), factor);
      Arrays.setAll(result, i -> this == MULTIPLY ? result[i] * other[i] : result[i] / other[i]);
    }
    return new Column(new ColumnInfo(resultOf(info.metric()), info.quantity()), result);
  }

  private Metric resultOf(Metric m) {
    String unit =
        switch (this) {
          case ADD, SUBTRACT -> m.unit();
          case MULTIPLY -> Quantity.SUM_OF_SQUARES.unit(m);
          case DIVIDE -> "";
        };
    double scale = this == ADD || this == SUBTRACT ? m.scale() : 1;
    return new Metric(
        m.name(), unit, scale, m.inclusive(), m.threadScoped(), m.combine(), m.ratio());
  }

  private static Column plain(Column left, Optional<Column> right, Alignment both) {
    double[] either = both.left.first(left.values());
    right.ifPresent(column -> both.right.firstInto(either, column.values()));
    return new Column(left.info(), either);
  }

  private static double factor(ColumnInfo from, ColumnInfo to) {
    double ofValues = Units.factor(from.metric(), to.metric());
    return switch (to.quantity()) {
      case LAPS, COUNT, DENOMINATOR -> 1;
      case NUMERATOR -> ofValues * to.metric().scale() / from.metric().scale();
      case SUM_OF_SQUARES -> ofValues * ofValues;
      default -> ofValues;
    };
  }

  /** Refuses a metric that the right frame cannot match, and warns of one that it may not. */
  private static Optional<String> checkCounterpart(ColumnInfo info, GraphFrame right) {
    ColumnInfo other = right.findColumn(info.name()).map(Column::info).orElse(null);
    if (other == null || !other.isMetric()) {
      throw new BadInputException(
          String.format(
              "the right frame lacks the metric '%s'; its exclusive metrics are %s"
                  + " and its inclusive ones %s; keep only metrics that both have",
              info.name(), right.exclusiveMetrics(), right.inclusiveMetrics()));
    }
    if (other.inclusive() != info.inclusive()) {
      throw new BadInputException(
          "'" + info.name() + "' is inclusive in one frame and exclusive in the other; rename one");
    }
    return info.unit().isEmpty() == other.unit().isEmpty()
        ? Optional.empty()
        : Optional.of(
            String.format(
                "only one frame states the unit of '%s'; both are taken to be in %s",
                Metric.baseName(info.name()), info.unit() + other.unit()));
  }
}
