package io.rankgrove.views.format.stacks;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Message;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.internal.tree.Units;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A column of exclusive values, which is what a stack weighs: the tools add up the inclusive ones.
 */
public record StackMetric(Column column, int rows) {

  /** Takes an inclusive metric's exclusive form, and refuses what stacks cannot hold. */
  public static StackMetric of(GraphFrame frame, Column chosen) {
    Column exclusive =
        exclusiveForm(frame, chosen)
            .orElseThrow(
                () ->
                    new BadInputException(
                        Message.of(
                            "'%s' has no exclusive form, which stacks need; choose another %s",
                            chosen.name(), Message.option("metric"))));
    StackMetric metric = new StackMetric(exclusive, frame.rows().size());
    if (metric.values().anyMatch(Double::isInfinite)) {
      throw new BadInputException(
          Message.of(
              "stacks cannot hold the infinite values of '%s'; leave them out with %s",
              chosen.name(), Message.option("where")));
    }
    if (!addsUp(exclusive)) {
      throw new BadInputException(
          Message.of(
              "the values of '%s' do not add up, but pprof and speedscope add those of all paths; choose another %s, or another %s",
              chosen.name(), Message.option("metric"), Message.option("format")));
    }
    return metric;
  }

  /** False for peaks and ratios. */
  public static boolean addsUp(Column column) {
    Metric metric = column.info().metric();
    return metric.combine() == Combine.SUM && !metric.ratio();
  }

  public String name() {
    return Metric.baseName(column.name());
  }

  String unit() {
    return column.info().unit();
  }

  /** Of the rows that have one. */
  DoubleStream values() {
    return IntStream.range(0, rows).mapToDouble(column::get).filter(value -> !Double.isNaN(value));
  }

  boolean convertsTo(String other) {
    return !unit().isBlank() && Units.factor(unit(), other).isPresent();
  }

  /** One if the unit cannot be converted. */
  double factorTo(String other) {
    return Units.factor(unit(), other).orElse(1);
  }

  /** Empty for an inclusive statistic, and where callees cannot be subtracted. */
  public static Optional<Column> exclusiveForm(GraphFrame frame, Column column) {
    if (!column.info().inclusive()) {
      return Optional.of(column);
    }
    if (!column.info().isMetric()) {
      return Optional.empty();
    }
    String name = Metric.partnerName(column.name(), true);
    return frame
        .findColumn(name)
        .or(() -> frame.generateExclusive(List.of(column.name())).findColumn(name));
  }
}
