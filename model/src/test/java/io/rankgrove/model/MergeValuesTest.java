package io.rankgrove.model;

import static io.rankgrove.testing.Fragments.INCLUSIVE_TIME;
import static io.rankgrove.testing.Fragments.TIME;
import static io.rankgrove.testing.Fragments.entries;
import static io.rankgrove.testing.Fragments.merge;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.testing.Fragments;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** How numbers combine, replace each other and stay absent. */
class MergeValuesTest {
  @Test
  void aMetricNamedLikeAColumnOfTheIndexIsShownUnderAnotherName() {
    GraphFrame frame =
        Fragments.merge(Fragments.of(Metric.exclusive("rank", ""), "a=1", "a/b=2"))
            .frame(Scope.ALL);

    assertThat(Fragments.entries(frame, "rank [metric] (inc)")).containsExactly("a=3", "a/b=2");
  }

  @Test
  void addsStatisticsTakesTheirExtremesAndIgnoresEmptyOnes() {
    GraphFrame frame = merge(calls(0, 2, 4), calls(1), calls(2, 9)).frame();

    assertThat(frame.columns().stream().collect(Collectors.toMap(Column::name, c -> c.get(0))))
        .contains(
            entry("time", 15.0),
            entry("laps.time", 3.0),
            entry("count.time", 3.0),
            entry("sqr.time", 101.0),
            entry("min.time", 2.0),
            entry("max.time", 9.0),
            entry("mean.time", 5.0),
            entry("stddev.time", Math.sqrt(13)));
  }

  @Test
  void collapsesByEachMetricsOwnRuleAndKeepsThreadScopedThreadsApart() {
    Metric peak = new Metric("peak", "MB", 1, false, true, Combine.MAX, false);
    InMemoryJob job =
        merge(
            Fragments.of(peak, "f=2"),
            Fragments.of(peak, "f=7").rank(1),
            Fragments.of(peak, "f=3").rank(1).thread(1));

    assertThat(entries(job.frame(Scope.ALL.collapsed(Collapse.ALL)), "peak"))
        .containsExactly("f=7", "f=3");
  }

  @Test
  void hasNoRowWhereARankNeverRanANodeButKeepsAZero() {
    GraphFrame frame =
        merge(Fragments.of(TIME, "a=0", "b=NaN"), Fragments.of(TIME, "c/d=1").rank(1)).frame();

    assertThat(frame.rows().size()).isEqualTo(2);
    assertThat(entries(frame, "time (inc)")).containsExactly("a=0", "c/d=1");
  }

  @Test
  void derivesExclusiveValuesPerThreadFromTheNearestDescendantsWithValues() {
    InMemoryJob job =
        merge(
            Fragments.of(INCLUSIVE_TIME, "main=10", "main/gap/a=3", "main/gap/a/b=1"),
            Fragments.of(INCLUSIVE_TIME, "main/work=50").thread(1));

    assertThat(entries(job.frame(), "time"))
        .containsExactly("main=7", "main/gap/a=2", "main/gap/a/b=1", "main/work=50");
  }

  @Test
  void derivesNothingWhereTheSourceGivesBoth() {
    InMemoryJob job =
        merge(Fragments.of(INCLUSIVE_TIME, "main=10"), Fragments.of(TIME, "main=4").sequence(1));

    assertThat(entries(job.frame(), "time")).containsExactly("main=4");
  }

  @Test
  void replacesOnlyTheSameSendersEarlierCumulativeFragment() {
    InMemoryJob job =
        merge(
            Fragments.of(TIME, "f=1", "gone=1").cumulative(true),
            Fragments.of(TIME, "f=10").sequence(1),
            Fragments.of(TIME, "f=100").cumulative(true).source("other"),
            Fragments.of(TIME, "f=1000").cumulative(true).sequence(2));

    assertThat(entries(job.frame(), "time")).containsExactly("f=1110");
    assertThat(job.frame().graph().size()).isEqualTo(1);
  }

  @Test
  void hidesACumulativeFragmentUntilAllItsPartsAreThere() {
    InMemoryJob job =
        merge(
            Fragments.of(TIME, "a=1").cumulative(true),
            Fragments.of(TIME, "b=5").cumulative(true).sequence(1).part(1, 2));
    assertThat(entries(job.frame(), "time")).containsExactly("a=1");

    job.add(Fragments.of(TIME, "a=4").cumulative(true).sequence(1).part(0, 2).build());

    assertThat(entries(job.frame(), "time")).containsExactly("a=4", "b=5");
  }

  @Test
  void appliesALateDeltaAndIgnoresRepeatsAndSupersededFragments() {
    InMemoryJob job =
        merge(
            Fragments.of(TIME, "f=1").sequence(5),
            Fragments.of(TIME, "f=10").sequence(9).cumulative(true));

    assertThat(job.add(Fragments.of(TIME, "f=2").sequence(3).build())).isEqualTo(Outcome.APPLIED);
    assertThat(job.add(Fragments.of(TIME, "f=1").sequence(5).build())).isEqualTo(Outcome.REPEATED);
    assertThat(job.add(Fragments.of(TIME, "f=7").sequence(8).cumulative(true).build()))
        .isEqualTo(Outcome.REPEATED);
    assertThat(entries(job.frame(), "time")).containsExactly("f=13");
    assertThat(job.status().counters()).isEqualTo(new Counters(3, 2, 0));
  }

  @Test
  void dropsTheRanksThatARewrittenFileNoLongerHas() {
    Fragment vanished = Fragments.of(TIME, "f=2").rank(1).cumulative(true).build();
    InMemoryJob job =
        merge(List.of(vanished, Fragments.of(TIME, "f=3").sequence(7).cumulative(true).build()));

    job.revise("source", 7);

    assertThat(job.add(vanished)).isEqualTo(Outcome.REPEATED);
    assertThat(entries(job.frame(), "time")).containsExactly("f=3");
    assertThat(job.status().rankCount()).isEqualTo(1);
  }

  @Test
  void leavesAFrameAsItWasWhenMoreArrives() {
    InMemoryJob job = merge(Fragments.of(TIME, "f=1"), Fragments.of(TIME, "f=1").sequence(1));
    GraphFrame before = job.frame();

    job.add(Fragments.of(TIME, "f=1").sequence(2).build());

    assertThat(entries(before, "time")).containsExactly("f=2");
    assertThat(entries(job.frame(), "time")).containsExactly("f=3");
  }

  @Test
  void mergesTwoHundredThousandNodes() {
    Fragment.Builder wide = Fragments.tree(200_000, node -> (node - 1) / 1_000);
    GraphFrame frame = merge(List.of(wide.build(), wide.sequence(1).build())).frame();

    assertThat(frame.rows().size()).isEqualTo(200_000);
    assertThat(frame.column("time (inc)").get(0)).isEqualTo(400_000);
  }

  @Test
  void mergesAPathTenThousandDeep() {
    GraphFrame frame = merge(Fragments.tree(10_000, node -> node - 1)).frame();

    assertThat(frame.graph().path(9_999)).hasSize(10_000).endsWith("n9999");
    assertThat(frame.column("time (inc)").get(0)).isEqualTo(10_000);
  }

  private static Fragment.Builder calls(int sequence, double... seconds) {
    double sum = Arrays.stream(seconds).sum();
    return Fragments.of(TIME, "f=0")
        .sequence(sequence)
        .columns(
            MetricColumn.of(TIME, sum)
                .with(Field.LAPS, seconds.length)
                .with(Field.COUNT, seconds.length)
                .with(Field.SUM, sum)
                .with(Field.SUM_OF_SQUARES, Arrays.stream(seconds).map(s -> s * s).sum())
                .with(Field.MIN, Arrays.stream(seconds).min().orElse(0))
                .with(Field.MAX, Arrays.stream(seconds).max().orElse(0)));
  }
}
