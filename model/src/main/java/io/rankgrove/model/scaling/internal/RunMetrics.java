package io.rankgrove.model.scaling.internal;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.ColumnInfo;
import io.rankgrove.model.internal.assemble.Measure;
import io.rankgrove.model.internal.assemble.MetricScan;
import io.rankgrove.model.internal.assemble.MetricSurvey;
import io.rankgrove.model.internal.tree.Cells;
import io.rankgrove.model.internal.tree.ToolStatistics;
import io.rankgrove.model.internal.tree.Units;
import io.rankgrove.model.ranks.Scaling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Matches the metrics of runs, whatever their units and whichever form has the bare name. */
final class RunMetrics {
  private final MetricSelection selection;
  private final Map<String, Common> byKey = new LinkedHashMap<>();
  private final Set<String> others = new LinkedHashSet<>();

  /**
   * A metric as all runs share it.
   *
   * @param pooled describes cells that {@link Source#convert} made
   */
  record Common(Series.Subject subject, Measure pooled, String firstRun) {}

  /** One run's column for a common metric. */
  record Source(Common metric, Measure own, double factor) {
    Cells convert(Cells cells) {
      double divisor = (own.info().isMetric() ? own.stored().scale() : 1) / factor;
      if (divisor == 1) {
        return cells;
      }
      Map<Field, double[]> fields = new EnumMap<>(cells.fields());
      fields.put(Field.VALUE, Arrays.stream(cells.values()).map(raw -> raw / divisor).toArray());
      return new Cells(cells.nodes(), fields);
    }
  }

  RunMetrics(MetricSelection selection) {
    this.selection = selection;
  }

  /** In the order of the report. */
  Collection<Common> all() {
    return byKey.values();
  }

  List<String> others() {
    return List.copyOf(others);
  }

  /**
   * The columns to read of a run.
   *
   * @throws BadInputException if it lacks a chosen metric, or the default one of the first run
   */
  List<Source> of(String run, MetricSurvey survey, Scaling scaling, Consumer<String> warnings) {
    int reducedRanks = 0;
    List<@Nullable String> names = new ArrayList<>(selection.metrics());
    if (names.isEmpty()) {
      names.add(null);
    }
    Map<String, Measure> chosen = new LinkedHashMap<>();
    List<String> earlier = List.copyOf(byKey.keySet());
    for (String name : names) {
      MetricScan.Subject subject = survey.choose(toMatch(name, earlier, survey));
      subject.warningsAsWholeRun().forEach(warnings);
      reducedRanks = ToolStatistics.ofRanks(subject.status()).reducedRanks();
      chosen.putIfAbsent(key(subject.metric().chosen()), subject.metric().chosen());
    }
    for (Measure measure : selection.metrics().isEmpty() ? survey.all() : List.<Measure>of()) {
      if (!selection.defaultOnly()) {
        chosen.putIfAbsent(key(measure), measure);
      } else if (!chosen.containsKey(key(measure))) {
        others.add(measure.info().name());
      }
    }
    // Weak scaling is about one rank, and a profiler may have written only their total.
    int shares = scaling == Scaling.STRONG ? 1 : Math.max(1, reducedRanks);
    return chosen.values().stream()
        .map(measure -> source(run, measure, measure.isAdditive() ? shares : 1))
        .toList();
  }

  /** Later runs take the first run's default metric. */
  private static @Nullable String toMatch(
      @Nullable String name, List<String> earlierKeys, MetricSurvey survey) {
    if (name != null || earlierKeys.isEmpty()) {
      return name;
    }
    return survey.all().stream()
        .filter(measure -> key(measure).equals(earlierKeys.get(0)))
        .map(measure -> measure.info().name())
        .findFirst()
        .orElse(earlierKeys.get(0));
  }

  private Source source(String run, Measure own, int shares) {
    Common common = byKey.computeIfAbsent(key(own), unused -> common(run, own));
    String unit = own.info().unit();
    OptionalDouble factor = Units.factor(unit, common.subject.unit());
    if (factor.isEmpty() || !pooled(own).equals(common.pooled)) {
      throw new BadInputException(
          "'%s' (%s) cannot be converted to that of %s (%s); choose another metric, or measure all runs alike"
              .formatted(
                  own.info().name(),
                  own.stored().describe(),
                  common.firstRun,
                  common.subject.unit()));
    }
    return new Source(common, own, factor.getAsDouble() / shares);
  }

  private static Common common(String run, Measure own) {
    ColumnInfo info = own.info();
    boolean addsUp = own.isAdditive() && !info.inclusive();
    return new Common(new Series.Subject(info.name(), info.unit(), addsUp), pooled(own), run);
  }

  private static Measure pooled(Measure own) {
    boolean ratio = own.info().isMetric() && own.stored().ratio();
    Metric plain = new Metric(key(own), "", 1, false, false, own.combine(), ratio);
    return new Measure(plain, ColumnInfo.of(plain));
  }

  private static String key(Measure measure) {
    return measure.info().spelledOut();
  }
}
