package io.rankgrove.model.frame;

import static io.rankgrove.model.frame.Frames.show;
import static io.rankgrove.model.frame.Frames.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Metric;
import io.rankgrove.testing.Fragments;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Predicate;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

/** Each rank takes 10 s in solve and wait, but their maxima add up to 18. */
class ReducedFramesTest {
  private static final GraphFrame RANKS = tree("m=0,0 m/io=1,1 m/solve=10,2 m/wait=0,8");
  private static final GraphFrame SLOWEST = RANKS.reduce(Aggregate.MAX);

  @Test
  void aFilterTestsTheStatisticAndAddsWithinEachRank() {
    assertThat(show(SLOWEST.filter(row -> row.value("time") != 1), "time (inc)"))
        .isEqualTo("m=10 m/solve=10 m/wait=8");
    assertThat(show(withoutIo(RANKS.reduce(Aggregate.MIN)), "time (inc)")).startsWith("m=10 ");
    assertThat(show(SLOWEST.subtreeSum("time", "all"), "all")).startsWith("m=11 ");
  }

  @Test
  void bothSidesOfAnOperandKeepTheirRanks() {
    GraphFrame other = tree("m=0,0,0 m/new=1,3,0 m/solve=3,1,0").reduce(Aggregate.MAX);

    assertThat(show(withoutIo(SLOWEST.subtract(other)), "time (inc)"))
        .isEqualTo("m=6 m/new=-3 m/solve=7 m/wait=8");
    assertThat(show(SLOWEST.unify(other).right().squash(), "time (inc)"))
        .isEqualTo("m=4 m/new=3 m/solve=3");
  }

  @Test
  void theSlowestThreadOfEachRankIsFilteredRankByRank() {
    GraphFrame slowestThreads =
        Fragments.merge(
                Fragments.of(Fragments.TIME, "m=0", "m/a=10", "m/b=0").rank(0).thread(0),
                Fragments.of(Fragments.TIME, "m=0", "m/a=2", "m/b=9").rank(0).thread(1),
                Fragments.of(Fragments.TIME, "m=0", "m/a=1", "m/b=5").rank(1).thread(0))
            .frame()
            .reduce(Collapse.THREADS, Aggregate.MAX);

    assertThat(show(slowestThreads.filter(row -> row.value("time") != 1), "time (inc)"))
        .isEqualTo("m=11,5 m/a=10,- m/b=9,5");
    assertThat(show(slowestThreads.selectRank(0).squash(), "time (inc)")).startsWith("m=11 ");
    assertThat(show(slowestThreads.collapse(Collapse.ALL).squash(), "time (inc)"))
        .startsWith("m=17 ");
  }

  @Test
  void aPlainColumnComesAlong() {
    GraphFrame kept =
        SLOWEST
            .withColumn(ColumnInfo.plain("ms"), row -> 1000 * row.value("time"))
            .filter(row -> row.value("ms") != 1000);

    assertThat(show(kept, "ms")).isEqualTo("m=0 m/solve=10000 m/wait=8000");
    assertThat(show(kept, "time (inc)")).startsWith("m=10 ");
  }

  @Test
  void whatNoRankStandsBehindIsFilteredButNotAdded() {
    ColumnInfo ms = ColumnInfo.of(Metric.exclusive("ms", "ms"));
    GraphFrame computed = SLOWEST.withColumn(ms, row -> 1000 * row.value("time"));

    assertThat(show(computed.filter(row -> row.value("ms") > 5000, Squash.KEEP_INCLUSIVE), "ms"))
        .isEqualTo("solve=10000 wait=8000");
    assertThatThrownBy(() -> withoutIo(computed))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("before you reduce");
    assertThatThrownBy(
            () ->
                SLOWEST
                    .updateInclusive()
                    .groupBy("name", Map.of("time", Aggregate.SUM, "time (inc)", Aggregate.MEAN)))
        .hasMessageContaining("before you reduce");
    GraphFrame means = RANKS.reduce(Aggregate.MEAN).withColumn(ms, row -> row.value("time"));
    assertThat(show(withoutIo(means), "ms (inc)")).startsWith("m=10 ");
  }

  @Test
  void aLongSeriesOfOperandsDoesNotKeepThemAll() {
    GraphFrame total = SLOWEST;
    for (int i = 1; i < 1000; i++) {
      total = total.add(SLOWEST);
    }

    assertThat(show(total, "time")).endsWith("m/wait=8000");
    assertThat(total.unreducedValues()).isZero();
    assertThatThrownBy(total::updateInclusive).hasMessageContaining("before you reduce");
  }

  @Test
  void aRunLessItselfIsZeroWhateverElseTheOperandHas() {
    for (Aggregate function : Aggregate.values()) {
      GraphFrame whole = RANKS.updateInclusive().reduce(function);
      GraphFrame inclusive = whole.select("time (inc)");

      assertThat(show(withoutIo(inclusive.subtract(whole)), "time (inc)")).startsWith("m=0 ");
      assertThat(show(withoutIo(inclusive.divide(whole)), "time (inc)")).startsWith("m=1 ");
    }
  }

  @Test
  void aFilteredRatioIsTheRatioOfSumsWithAnyRanks() {
    GraphFrame one = RANKS.selectRank(0).reduce(Aggregate.MAX);
    for (GraphFrame frame : List.of(SLOWEST, one, RANKS.reduce(Aggregate.SUM))) {
      assertThat(show(frame.divide(frame).filter(row -> row.value("time") > 0), "time (inc)"))
          .startsWith("io=1 solve=1");
      assertThat(show(withoutIo(frame.divide(frame)), "time (inc)")).startsWith("m=1 ");
    }
    assertThat(show(withoutIo(RANKS.divide(RANKS)), "time (inc)")).startsWith("m=1,1 ");
  }

  @Test
  void aColumnThatWasLeftOutDoesNotComeBack() {
    GraphFrame times = SLOWEST.subtract(tree("m=0 m/new=1").reduce(Aggregate.MAX)).select("time");

    assertThat(withoutIo(times).squash().columns())
        .extracting(Column::name)
        .containsExactly("time", "time (inc)");
  }

  @Test
  void aMeanKeepsItsRanksOnlyIfSomeLackARow() {
    GraphFrame sparse = tree("m=0,0 m/io=1,1 m/a=4,-").reduce(Aggregate.MEAN);

    assertThat(RANKS.reduce(Aggregate.MEAN).unreducedValues()).isZero();
    assertThat(show(withoutIo(sparse), "time (inc)")).isEqualTo("m=2 m/a=4");
  }

  @Test
  void whatNeedsRanksThatTheHeapHadNoRoomForIsRefused() {
    GraphFrame mean = tree("m=0,0 m/io=1,1 m/a=4,-").reduce(Aggregate.MEAN);
    GraphFrame twice = mean.add(mean);
    Objects.requireNonNull(mean.statistic()).inputs().clear();

    assertThat(show(twice.select("time").filter(row -> row.value("time") > 0, Squash.NONE), "time"))
        .isEqualTo("m=- m/a=8 m/io=2");
    for (GraphFrame frame : List.of(mean, twice, mean.subtract(mean), twice.select("time"))) {
      assertThatThrownBy(() -> withoutIo(frame)).hasMessageContaining("the heap ran short");
    }
  }

  @Test
  void theRefusalsRemedyHoldsWhereSiblingsWouldMerge() {
    GraphFrame computed =
        tree("a=1,2 a/dot=5,1 b=1,2 b/dot=1,4")
            .reduce(Aggregate.MAX)
            .withColumn(ColumnInfo.of(Metric.exclusive("ms", "ms")), row -> row.value("time"));
    Predicate<Row> dots = row -> row.name().equals("dot");

    assertThatThrownBy(() -> computed.filter(dots, Squash.KEEP_INCLUSIVE))
        .hasMessageContainingAll("Squash.NONE", "ColumnInfo.plain");
    assertThat(show(computed.filter(dots, Squash.NONE), "ms")).isEqualTo("a=- a/dot=5 b=- b/dot=4");
  }

  @Property(tries = 50, seed = "20")
  void filteringByNodeCommutesWithReducingAndAdding(
      @ForAll long seed, @ForAll Aggregate function, @ForAll boolean isTree) {
    Assume.that(function != Aggregate.SUM);
    Random random = new Random(seed);
    GraphFrame frame = Frames.random(random, 1 + random.nextInt(30), isTree);
    int kept = frame.rows().node(0);
    int dropped = random.nextInt(3);
    Predicate<Row> nodes = row -> row.nodeId() == kept || row.nodeId() % 3 != dropped;
    GraphFrame early = frame.filter(nodes).reduce(function);
    GraphFrame reduced = frame.reduce(function);

    assertThat(show(reduced.filter(nodes), "time (inc)")).isEqualTo(show(early, "time (inc)"));
    assertThat(show(reduced.add(reduced).filter(nodes), "time (inc)"))
        .isEqualTo(show(early.add(early), "time (inc)"));
  }

  private static GraphFrame withoutIo(GraphFrame frame) {
    return frame.filter(row -> !row.name().equals("io"));
  }
}
