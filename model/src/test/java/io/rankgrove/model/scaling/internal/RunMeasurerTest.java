package io.rankgrove.model.scaling.internal;

import static io.rankgrove.testing.Fragments.TIME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.ranks.Scaling;
import io.rankgrove.model.scaling.Point;
import io.rankgrove.testing.Flags;
import io.rankgrove.testing.Fragments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RunMeasurerTest {
  private static final MetricSelection ALL = new MetricSelection(List.of(), false, true);

  private static ScalingRun run(
      String name, Map<String, String> parameters, Fragment.Builder... fragments) {
    fragments[0].parameters(parameters);
    return new ScalingRun(name, Fragments.merge(fragments)::data);
  }

  /** A run at some n, in which each thread of one rank has one of the entries. */
  private static ScalingRun threads(int n, String... entries) {
    return run(
        "run" + n,
        Map.of("n", "" + n),
        IntStream.range(0, entries.length)
            .mapToObj(thread -> Fragments.of(TIME, entries[thread].split(" ")).thread(thread))
            .toArray(Fragment.Builder[]::new));
  }

  private static ScalingRun ranks(int count, Map<String, String> parameters) {
    return run("job" + count, parameters, Fragments.of(TIME, "main=1").rankCount(count));
  }

  private static Experiment measure(Scaling scaling, ScalingRun... runs) {
    return new RunMeasurer(scaling, ALL, Limits.DEFAULT).measure(List.of(runs), List.of());
  }

  private static Experiment over(String parameter, ScalingRun... runs) {
    return new RunMeasurer(Scaling.WEAK, ALL, Limits.DEFAULT)
        .measure(List.of(runs), List.of(parameter));
  }

  private static Series series(Experiment experiment, String name) {
    return experiment.series().stream()
        .filter(series -> experiment.paths().name(series.path()).equals(name))
        .findFirst()
        .orElseThrow();
  }

  @ParameterizedTest
  @CsvSource({"WEAK, 0 0 2 4 9, 5", "WEAK_THREADED, 2 4 9, 5", "STRONG, 6 9, 2"})
  void shouldPoolRepetitionsWithDifferentThreadCounts(Scaling scaling, String pool, int zeros) {
    Experiment experiment =
        measure(
            scaling,
            threads(1, "work=2 idle=0", "work=4", "other=1"),
            threads(1, "work=9 idle=0", "work=0"),
            threads(2, "work=1"));

    Measurement work = series(experiment, "work").measurements().get(0);
    Measurement idle = series(experiment, "idle").measurements().get(0);
    assertThat(work.values())
        .containsExactlyInAnyOrder(
            Arrays.stream(pool.split(" ")).mapToDouble(Double::parseDouble).toArray());
    assertThat(work.repetitions()).isEqualTo(2);
    assertThat(idle.values()).hasSize(zeros).containsOnly(0);
    assertThat(idle.mean()).isZero();
  }

  @Test
  void shouldTakeStatisticsOnceOverThePool() {
    Measurement work =
        series(
                measure(
                    Scaling.WEAK,
                    threads(1, "work=2", "work=4", "x=1", "work=10"),
                    threads(2, "work=1")),
                "work")
            .measurements()
            .get(0);

    assertThat(List.of(work.mean(), work.median(), work.min(), work.max(), work.deviation()))
        .containsExactly(4.0, 3.0, 0.0, 10.0, Math.sqrt(14));
  }

  @Test
  void shouldKeepAPathThatAPointLacks() {
    Experiment experiment =
        measure(Scaling.WEAK, threads(1, "a=1"), threads(2, "a=1 a/b=5"), threads(3, "a=1 a/b=6"));

    assertThat(experiment.missingPoints(series(experiment, "b"))).containsExactly(Point.of(1));
    assertThat(experiment.path(series(experiment, "b"))).containsExactly("a", "b");
  }

  @Test
  void shouldConvertUnitsAndMatchEitherFormOfAMetric() {
    ScalingRun inclusiveMs =
        run(
            "ms",
            Map.of("n", "2"),
            Fragments.of(Metric.inclusive("time", "ms"), "a=5000", "a/b=2000"));
    ScalingRun bytes =
        run("odd", Map.of("n", "2"), Fragments.of(Metric.exclusive("time", "bytes"), "a=1"));

    assertThat(series(measure(Scaling.WEAK, threads(1, "a=1"), inclusiveMs), "a").measurements())
        .extracting(Measurement::mean)
        .containsExactly(1.0, 3.0);
    assertThatThrownBy(() -> measure(Scaling.WEAK, threads(1, "a=1"), bytes))
        .hasMessageContainingAll("in odd", "bytes", "run1 (sec)");
  }

  @ParameterizedTest
  @EnumSource(Scaling.class)
  void shouldGiveTheSameInBatchesOfAnySize(Scaling scaling) {
    Random random = new Random(8);
    List<ScalingRun> runs = new ArrayList<>();
    for (int n : new int[] {1, 1, 2, 2, 3}) {
      Supplier<String> thread =
          () ->
              random
                  .ints(12, 0, 30)
                  .mapToObj(path -> "main/f" + path + "=" + random.nextInt(4))
                  .collect(Collectors.joining(" "));
      runs.add(
          threads(n, Stream.generate(thread).limit(2 + random.nextInt(3)).toArray(String[]::new)));
    }

    Experiment whole = new RunMeasurer(scaling, ALL, Limits.DEFAULT).measure(runs, List.of());
    Experiment batched = new RunMeasurer(scaling, ALL, Limits.DEFAULT, 10).measure(runs, List.of());

    assertThat(whole.series()).hasSizeGreaterThan(25);
    assertThat(batched.series()).usingRecursiveComparison().isEqualTo(whole.series());
  }

  @Test
  void shouldTakeTheRankCountWhereNothingElseTellsRunsApart() {
    Map<String, String> small = Map.of("n", "10", "mesh", "fine");
    Map<String, String> large = Map.of("n", "2e1", "mesh", "fine");

    assertThat(measure(Scaling.WEAK, ranks(2, small), ranks(4, small)).parameters())
        .containsExactly("p");
    assertThat(measure(Scaling.WEAK, ranks(2, small), ranks(4, small), ranks(4, large)).points())
        .containsExactly(Point.of(2, 10), Point.of(4, 10), Point.of(4, 20));
    Experiment together = measure(Scaling.WEAK, ranks(2, small), ranks(4, large));
    assertThat(together.parameters()).containsExactly("n");
    assertThat(Flags.texts(together.warnings()))
        .anyMatch(warning -> warning.contains("--parameter p"));
    assertThat(over("p", ranks(2, small), ranks(4, large)).points())
        .containsExactly(Point.of(2), Point.of(4));
    assertThat(Flags.texts(over("p", ranks(2, small), ranks(4, small), ranks(4, large)).warnings()))
        .contains("runs that differ in n are taken as repetitions");
  }

  @Test
  void shouldModelOverOneOfParametersThatChangeInLockstep() {
    Experiment weak =
        measure(
            Scaling.WEAK,
            ranks(2, Map.of("n", "200", "p", "2", "k", "1")),
            ranks(2, Map.of("n", "200", "p", "2", "k", "3")),
            ranks(4, Map.of("n", "400", "p", "4", "k", "1")));

    assertThat(weak.parameters()).containsExactly("k", "p");
    assertThat(Flags.texts(weak.warnings()))
        .anyMatch(warning -> warning.startsWith("n changes along with p"));
  }

  @Test
  void shouldWarnOfRepetitionsWithDifferentRankCounts() {
    Map<String, String> small = Map.of("n", "1");

    assertThat(
            Flags.texts(
                over("n", ranks(2, small), ranks(4, small), ranks(8, Map.of("n", "2"))).warnings()))
        .filteredOn(warning -> warning.contains("another rank count"))
        .containsExactly("job4: taken as a repetition of a run with another rank count");
  }

  @Test
  void shouldOfferAndTakeMetadataAsAParameter() {
    ScalingRun[] runs =
        Stream.of("30", "40")
            .map(
                size ->
                    run(
                        "spot" + size,
                        Map.of(),
                        Fragments.of(TIME, "a=1").metadata(Map.of("size", size))))
            .toArray(ScalingRun[]::new);

    assertThatThrownBy(() -> measure(Scaling.WEAK, runs))
        .hasMessageContainingAll("spot30", "single point", "these differ: size");
    assertThat(over("size", runs).points()).containsExactly(Point.of(30), Point.of(40));
  }

  @Test
  void shouldNameTheRunThatDoesNotFit() {
    ScalingRun first = ranks(2, Map.of("n", "1"));

    assertThatThrownBy(() -> measure(Scaling.WEAK, first, ranks(4, Map.of("size", "2"))))
        .hasMessageStartingWith("job4 has the parameter size, but job2 has the parameter n");
    assertThatThrownBy(() -> measure(Scaling.WEAK, first, ranks(4, Map.of("n", "ten"))))
        .hasMessageStartingWith("job4 has n=ten, which is not a number");
    assertThatThrownBy(() -> measure(Scaling.WEAK, first))
        .hasMessageStartingWith("job2 is a single point");
    assertThatThrownBy(() -> over("k", first))
        .hasMessageStartingWith("job2 has no parameter or metadata 'k'");
  }
}
