package io.rankgrove.model.ranks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.base.OrderStatistics;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.Scenario;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class AcrossRanksPropertiesTest {
  private static final List<String> METRICS =
      List.of("time", "time (inc)", "laps.time", "memory", "peak", "busy (inc)");

  @Property(tries = 40, seed = "20260103")
  void agreesWithSortingTheRowsOfTheFrameWhateverTheBatch(
      @ForAll long seed, @ForAll boolean weak, @ForAll @IntRange(min = 20, max = 600) int batch) {
    InMemoryJob job = Fragments.merge(Scenario.generate("job", seed).originals());
    String metric = METRICS.get(Math.floorMod(seed, METRICS.size()));
    GraphFrame frame = job.frame(Scope.ALL.collapsed(weak ? Collapse.NONE : Collapse.THREADS));
    AcrossRanks view = new AcrossRanks().metric(metric).batchValues(batch);
    List<Location> locations =
        frame.rows().locations().stream()
            .filter(at -> weak || at.thread() == Location.MERGED)
            .toList();
    Map<List<String>, double[]> expected = new HashMap<>();
    for (int at = 0; at < frame.rows().locations().size(); at++) {
      for (int row = frame.rows().start(at); row < frame.rows().end(at); row++) {
        double value = frame.column(metric).get(row);
        if (!Double.isNaN(value)) {
          double[] values =
              expected.computeIfAbsent(
                  frame.graph().path(frame.rows().node(row)),
                  path ->
                      locations.stream().mapToDouble(unused -> weak ? 0 : Double.NaN).toArray());
          values[locations.indexOf(frame.rows().locations().get(at))] = value;
        }
      }
    }
    expected.values().removeIf(all -> !weak && Arrays.stream(all).noneMatch(v -> Math.abs(v) > 0));

    RankReport report = (weak ? view.scaling(Scaling.WEAK) : view).report(job.data());

    assertThat(report.rows()).hasSize(expected.size());
    for (PathRow row : report.rows()) {
      assertDescribes(row.distribution(), expected.get(report.graph().path(row.node())), locations);
    }
  }

  @Property(tries = 300, seed = "20260104")
  void selectsWhatSortingFindsInAnyOrderOfAsking(
      @ForAll @Size(min = 1, max = 60) List<@IntRange(min = -6, max = 6) Integer> numbers,
      @ForAll @IntRange(max = 5) int zeros,
      @ForAll @Size(min = 1, max = 6) List<@IntRange(max = 100) Integer> percents) {
    double[] values = numbers.stream().mapToDouble(n -> n == 6 ? 1e300 : n).toArray();
    double[] all = Arrays.copyOf(values, values.length + zeros);
    OrderStatistics order = new OrderStatistics(values, 0, zeros);

    percents.forEach(p -> assertThat(order.percentile(p)).isEqualTo(percentile(all, p)));
  }

  @Property(tries = 300, seed = "20260105")
  void findsTheQuantilesAndDistancesOfManyValuesHoweverTheyCrowd(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<DoubleSupplier> kinds =
        List.of(
            random::nextGaussian,
            () -> random.nextInt(-2, 3),
            () -> random.nextInt(200) == 0 ? 1e6 : 1 + random.nextDouble(),
            () -> random.nextInt(200) == 0 ? Double.POSITIVE_INFINITY : random.nextDouble(),
            () -> Math.exp(100 * random.nextGaussian()));
    double[] values =
        DoubleStream.generate(kinds.get(random.nextInt(kinds.size())))
            .limit(random.nextInt(3, 1_500))
            .toArray();
    int zeros = random.nextBoolean() ? 0 : random.nextInt(2 * values.length);
    double[] all = Arrays.stream(Arrays.copyOf(values, values.length + zeros)).sorted().toArray();
    double median = percentile(all, 50);
    double[] distances = Arrays.stream(all).map(v -> Math.abs(v - median)).sorted().toArray();

    OrderStatistics order = new OrderStatistics(values, 0, zeros);

    assertThat(order.medianDistanceFrom(median)).isEqualTo(percentile(distances, 50));
    assertThat(order.lowerMedianDistanceFrom(median)).isEqualTo(distances[(all.length - 1) / 2]);
    assertThat(order.lowerMedian()).isEqualTo(all[(all.length - 1) / 2]);
    assertThat(order.upperMedian()).isEqualTo(all[all.length / 2]);
    for (int percent : new int[] {90, 0, 33, 50}) {
      assertThat(order.percentile(percent)).isEqualTo(percentile(all, percent));
    }
  }

  private static void assertDescribes(
      Distribution actual, double[] byLocation, List<Location> locations) {
    double[] values = Arrays.stream(byLocation).filter(v -> !Double.isNaN(v)).toArray();
    DoubleSummaryStatistics summary = Arrays.stream(values).summaryStatistics();
    double mean = summary.getAverage();
    double median = percentile(values, 50);
    double deviation =
        percentile(Arrays.stream(values).map(v -> Math.abs(v - median)).toArray(), 50);
    double bound = Math.max(0.1 * Math.abs(median), 3.5 / 0.6745 * deviation);
    assertThat(
            new double[] {
              actual.count(),
              actual.mean(),
              actual.stddev(),
              actual.median(),
              actual.percentiles().get(90.0),
              actual.outlierCount()
            })
        .containsExactly(
            new double[] {
              values.length,
              mean,
              Math.sqrt(
                  Arrays.stream(values).map(v -> (v - mean) * (v - mean)).sum() / values.length),
              median,
              percentile(values, 90),
              (double) Arrays.stream(values).filter(v -> Math.abs(v - median) > bound).count()
            },
            within(1e-9));
    assertThat(List.of(actual.minAt(), actual.maxAt()))
        .map(place -> new Location(place.rank(), place.thread()))
        .containsExactly(
            locations.get(firstOf(byLocation, summary.getMin())),
            locations.get(firstOf(byLocation, summary.getMax())));
  }

  private static int firstOf(double[] values, double wanted) {
    return IntStream.range(0, values.length)
        .filter(i -> values[i] == wanted)
        .findFirst()
        .orElseThrow();
  }

  private static double percentile(double[] values, double percent) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    double position = percent / 100 * (sorted.length - 1);
    double low = sorted[(int) position];
    return low + (position % 1) * (sorted[(int) Math.ceil(position)] - low);
  }
}
