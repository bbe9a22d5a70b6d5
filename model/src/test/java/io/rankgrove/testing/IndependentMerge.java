package io.rankgrove.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.Rows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.ToDoubleFunction;

/**
 * The merge rules written a second time in the plainest way, as maps from paths of labels to
 * numbers. It shares no logic with the product. It is for trees of modest depth, without bookmarks
 * or edges, whose keys follow from their labels and whose metrics are declared alike everywhere.
 */
public final class IndependentMerge {
  private static final double TOLERANCE = 1e-9;

  private final Map<Series, Map<List<String>, Double>> merged = new HashMap<>();

  /** A row of {@code --format json}, whose absent values are null or left out. */
  public record Row(List<String> path, int rank, int thread, Map<String, Double> values) {}

  private record Sender(String source, int rank, int thread) {}

  private record Series(int rank, int thread, Metric metric, Field field) {
    Series with(Metric otherMetric, Field otherField) {
      return new Series(rank, thread, otherMetric, otherField);
    }
  }

  private record Cell(int rank, int thread, List<String> path, String column) {}

  private IndependentMerge() {}

  /** Merges fragments in any order, with repeats and parts. */
  public static IndependentMerge of(Collection<Fragment> fragments) {
    Map<Sender, TreeMap<Long, Map<Integer, Fragment>>> received = new HashMap<>();
    for (Fragment f : fragments) {
      received
          .computeIfAbsent(new Sender(f.source(), f.rank(), f.thread()), key -> new TreeMap<>())
          .computeIfAbsent(f.sequence(), key -> new HashMap<>())
          .putIfAbsent(f.part(), f);
    }
    IndependentMerge merge = new IndependentMerge();
    for (TreeMap<Long, Map<Integer, Fragment>> bySequence : received.values()) {
      Collection<Fragment> latestCumulative = List.of();
      for (Map<Integer, Fragment> parts : bySequence.values()) {
        Fragment any = parts.values().iterator().next();
        if (!any.cumulative()) {
          parts.values().forEach(merge::add);
        } else if (parts.size() == any.partCount()) {
          latestCumulative = parts.values();
        }
      }
      latestCumulative.forEach(merge::add);
    }
    List.copyOf(merge.merged.keySet()).forEach(merge::derivePartner);
    return merge;
  }

  /** Asserts that a frame of every rank and thread, with statistics, has these numbers only. */
  public void assertMatches(GraphFrame frame) {
    assertMatches(cells(frame), frame.rows().size());
  }

  /** Asserts the same of a frame that was written as JSON. */
  public void assertMatches(List<Row> rows) {
    Map<Cell, Double> cells = new HashMap<>();
    for (Row row : rows) {
      row.values.forEach(
          (column, number) -> cells.put(new Cell(row.rank, row.thread, row.path, column), number));
    }
    cells.values().removeIf(Objects::isNull);
    assertMatches(cells, rows.size());
  }

  private void assertMatches(Map<Cell, Double> actual, int rowCount) {
    Map<Cell, Double> expected = cells();
    Set<Cell> all = new HashSet<>(expected.keySet());
    all.addAll(actual.keySet());
    List<String> differences =
        all.stream()
            .filter(cell -> !areClose(expected.get(cell), actual.get(cell)))
            .map(cell -> cell + " is " + actual.get(cell) + ", not " + expected.get(cell))
            .limit(10)
            .toList();
    assertThat(differences).as("differences from the independent merge").isEmpty();
    assertThat(rowCount)
        .as("rows")
        .isEqualTo(
            expected.keySet().stream()
                .map(c -> List.of(c.rank, c.thread, c.path))
                .distinct()
                .count());
  }

  private void add(Fragment fragment) {
    List<List<String>> paths = new ArrayList<>();
    for (int node = 0; node < fragment.shape().size(); node++) {
      int parent = fragment.shape().parent(node);
      List<String> path = new ArrayList<>(parent < 0 ? List.of() : paths.get(parent));
      path.add(fragment.shape().node(node).label());
      paths.add(path);
    }
    for (MetricColumn column : fragment.columns()) {
      for (Field field : column.fields().keySet()) {
        Series series = new Series(fragment.rank(), fragment.thread(), column.metric(), field);
        for (int node = 0; node < paths.size(); node++) {
          double number = column.fields().get(field)[node];
          boolean isStatistic = field.compareTo(Field.COUNT) >= 0;
          if (!Double.isNaN(number)
              && (!isStatistic || column.fields().get(Field.COUNT)[node] > 0)) {
            merged
                .computeIfAbsent(series, key -> new HashMap<>())
                .merge(paths.get(node), number, rule(series));
          }
        }
      }
    }
  }

  private static BinaryOperator<Double> rule(Series series) {
    String rule =
        series.field == Field.VALUE ? series.metric.combine().name() : series.field.name();
    return rule.equals("MIN") ? Math::min : rule.equals("MAX") ? Math::max : Double::sum;
  }

  private void derivePartner(Series series) {
    Series partner = series.with(series.metric.partner(), series.field);
    if (series.metric.combine() != Combine.SUM
        || series.field.compareTo(Field.DENOMINATOR) > 0
        || merged.containsKey(partner)) {
      return;
    }
    Map<List<String>, Double> given = merged.get(series);
    Map<List<String>, Double> derived = new HashMap<>(given);
    given.forEach(
        (path, number) -> {
          for (int length = path.size() - 1; length > 0; length--) {
            List<String> ancestor = path.subList(0, length);
            if (given.containsKey(ancestor)) {
              derived.merge(ancestor, series.metric.inclusive() ? -number : number, Double::sum);
              if (series.metric.inclusive()) {
                break;
              }
            }
          }
        });
    merged.put(partner, derived);
  }

  private Map<Cell, Double> cells() {
    Map<Cell, Double> cells = new HashMap<>();
    merged.forEach(
        (series, numbers) ->
            numbers
                .keySet()
                .forEach(
                    path ->
                        columns(series, path)
                            .forEach(
                                (column, number) ->
                                    cells.put(
                                        new Cell(series.rank, series.thread, path, column),
                                        number))));
    cells.values().removeIf(number -> !Double.isFinite(number));
    return cells;
  }

  /** What a frame shows for one stored number, by column name. */
  private Map<String, Double> columns(Series series, List<String> path) {
    Metric metric = series.metric;
    String name = metric.name();
    ToDoubleFunction<Field> get = field -> merged.get(series.with(metric, field)).get(path);
    double number = get.applyAsDouble(series.field);
    return switch (series.field) {
      case VALUE ->
          metric.ratio()
              ? Map.of("numerator." + name, number)
              : Map.of(name, number / metric.scale());
      case DENOMINATOR ->
          Map.of(
              "denominator." + name,
              number,
              name,
              get.applyAsDouble(Field.VALUE) / number / metric.scale());
      case LAPS -> Map.of("laps." + name.replaceFirst(" \\((inc|exc)\\)$", ""), number);
      case COUNT -> {
        double sum = get.applyAsDouble(Field.SUM);
        double spread = Math.abs(get.applyAsDouble(Field.SUM_OF_SQUARES) - sum * sum / number);
        yield Map.of(
            "count." + name,
            number,
            "mean." + name,
            sum / number,
            "stddev." + name,
            number < 2 ? 0 : Math.sqrt(spread / (number - 1)));
      }
      case SUM -> Map.of("sum." + name, number);
      case SUM_OF_SQUARES -> Map.of("sqr." + name, number);
      case MIN -> Map.of("min." + name, number);
      case MAX -> Map.of("max." + name, number);
    };
  }

  private static Map<Cell, Double> cells(GraphFrame frame) {
    Map<Cell, Double> cells = new HashMap<>();
    Rows rows = frame.rows();
    for (int i = 0; i < rows.locations().size(); i++) {
      Location at = rows.locations().get(i);
      for (int row = rows.start(i); row < rows.end(i); row++) {
        List<String> path = frame.graph().path(rows.node(row));
        for (Column column : frame.columns()) {
          if (!Double.isNaN(column.get(row))) {
            cells.put(new Cell(at.rank(), at.thread(), path, column.name()), column.get(row));
          }
        }
      }
    }
    return cells;
  }

  private static boolean areClose(Double expected, Double actual) {
    return expected != null
        && actual != null
        && Math.abs(expected - actual) <= TOLERANCE * Math.max(1, Math.abs(expected));
  }
}
