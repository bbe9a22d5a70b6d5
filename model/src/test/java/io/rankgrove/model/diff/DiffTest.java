package io.rankgrove.model.diff;

import static io.rankgrove.testing.Fragments.TIME;
import static io.rankgrove.testing.Fragments.entries;
import static io.rankgrove.testing.Fragments.merge;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.testing.Fragments;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffTest {
  private static final Gate TEN_PERCENT = new Gate(10, 1);

  @Test
  void listsTheLargestChangesFirstAndMarksNewAndVanishedPaths() {
    Diff diff = diff(run("m/same=4 m/slower=2 m/gone=2"), run("m/same=4 m/slower=5 m/added=1"));

    assertThat(diff.changes())
        .extracting(
            c -> String.join("/", diff.path(c.id())),
            c -> c.change().difference(),
            c -> c.change().percent(),
            c -> c.change().presence())
        .containsExactly(
            tuple("m/slower", 3.0, 150.0, Change.Presence.BOTH),
            tuple("m/gone", -2.0, -100.0, Change.Presence.VANISHED),
            tuple("m/added", 1.0, Double.POSITIVE_INFINITY, Change.Presence.NEW),
            tuple("m/same", 0.0, 0.0, Change.Presence.BOTH));
    assertThat(diff.total().orElseThrow().percent()).isEqualTo(25);
    assertThat(List.of(diff.matchedPercentOfBase(), diff.matchedPercentOfNew()))
        .containsExactly(75.0, 90.0);
  }

  @ParameterizedTest
  @CsvSource({"MEAN, 3, 1.5", "MAX, 4, 3", "SUM, 6, 6"})
  void reducesRunsOfDifferentRankCounts(OverRanks over, double before, double after) {
    JobData two = merge(Fragments.of(TIME, "f=2"), Fragments.of(TIME, "f=4").rank(1)).data();
    JobData four =
        merge(
                Fragments.of(TIME, "f=1"),
                Fragments.of(TIME, "f=2").thread(1),
                Fragments.of(TIME, "f=1").rank(1),
                Fragments.of(TIME, "f=2").rank(2),
                Fragments.of(TIME, "idle=0").rank(3))
            .data();

    Diff diff =
        diff(RunProfile.read("two", two, null, over), RunProfile.read("four", four, null, over));

    assertThat(diff.total()).hasValue(new Change(before, 0, after, 0));
    assertThat(diff.changes().get(0).change()).isEqualTo(new Change(before, 0, after, 0));
  }

  @Test
  void matchesPathsWhoseSourceLinesMovedAndJoinsCallsFromTwoLines() {
    Diff diff = diff(calledFromLines(10), calledFromLines(12, 30));

    assertThat(diff.path(diff.changes().get(0).id())).containsExactly("solve", "kernel");
    assertThat(diff.changes().get(0).change()).isEqualTo(new Change(2, 0, 4, 0));
    assertThat(diff.matchedPercentOfNew()).isEqualTo(100);
  }

  @Test
  void comparesSeveralRunsByMedianSoThatOneSlowRunChangesNothing() {
    Diff diff =
        Diff.of(
            List.of(run("f=10"), run("f=11"), run("f=9")),
            List.of(run("f=10"), run("f=50 rare=9"), run("f=10.5")));

    assertThat(diff.changes().get(0).change()).isEqualTo(new Change(10, 1, 10.5, 0.5));
    assertThat(TEN_PERCENT.fails(diff)).isFalse();
  }

  @Test
  void passesGrowthThatTheSpreadExplainsAndFailsMore() {
    List<RunProfile> noisy = List.of(run("f=8"), run("f=10"), run("f=12"));

    assertThat(TEN_PERCENT.fails(Diff.of(noisy, List.of(run("f=13"))))).isFalse();
    assertThat(TEN_PERCENT.fails(Diff.of(noisy, List.of(run("f=15"))))).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "big=110 mid=11 tiny=0.1, false",
    "big=100 mid=11.1 tiny=0.1, true",
    "big=100 mid=10 tiny=0.9, false",
    "big=100 mid=10 tiny=0.1 added=2, true",
    "big=100 mid=10 tiny=0.1 added=0.5, false",
    "big=50, false"
  })
  void failsOnPathsThatGrewEnoughAndMatterEnough(String after, boolean fails) {
    assertThat(TEN_PERCENT.fails(diff(run("big=100 mid=10 tiny=0.1"), run(after))))
        .isEqualTo(fails);
  }

  @Test
  void failsOnGrowthSpreadOverPathsThatAreEachTooSmall() {
    Diff diff = diff(run("a=1 b=1 c=1"), run("a=2 b=2 c=2"));
    Gate gate = new Gate(10, 50);

    assertThat(diff.changes()).noneMatch(gate::failsOn);
    assertThat(gate.fails(diff)).isTrue();
  }

  @Test
  void convertsUnitsOrRefuses() {
    RunProfile milliseconds = read(Fragments.of(Metric.exclusive("time", "ms"), "f=2500"));
    RunProfile cycles = read(Fragments.of(Metric.exclusive("time", "cycles"), "f=1"));

    assertThat(diff(run("f=2"), milliseconds).changes().get(0).change().after()).isEqualTo(2.5);
    assertThatThrownBy(() -> diff(run("f=2"), cycles))
        .hasMessageContainingAll("sec", "cycles", "cannot be converted");
  }

  @Test
  void matchesTheExclusiveFormInARunThatCallsTheInclusiveOneByTheSameName() {
    JobData other = merge(Fragments.of(Metric.inclusive("time", "sec"), "m=5", "m/f=3")).data();

    RunProfile after = RunProfile.read("new", other, run("m=1").metricToMatch(), OverRanks.MEAN);

    assertThat(after.paths().values()).containsExactly(2, 3);
  }

  @Test
  void refusesRunsWithNothingInCommon() {
    assertThatThrownBy(() -> diff(run("a=1"), run("b=1")))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("nothing is comparable");
  }

  @Test
  void comparesDeepAndWideTrees() {
    RunProfile run = read(Fragments.tree(50_000, node -> node < 10_000 ? node - 1 : 0));

    Diff diff = diff(run, run);

    assertThat(diff.changes()).hasSize(50_000).allMatch(path -> path.change().difference() == 0);
    assertThat(diff.path(9_999)).hasSize(10_000);
  }

  private static RunProfile calledFromLines(int... lines) {
    Shape.Builder shape = Shape.builder();
    for (int line : lines) {
      shape.add(
          shape.add(Shape.ROOT, "solve", Map.of("line", Integer.toString(line)), Map.of()),
          "kernel");
    }
    double[] values = IntStream.range(0, shape.size()).mapToDouble(node -> 1 + node % 2).toArray();
    return read(Fragments.of(TIME).shape(shape.build()).columns(MetricColumn.of(TIME, values)));
  }

  private static RunProfile run(String entries) {
    return read(Fragments.of(TIME, entries.split(" ")));
  }

  private static RunProfile read(Fragment.Builder fragment) {
    return RunProfile.read("run", merge(fragment), null, OverRanks.MEAN);
  }

  private static Diff diff(RunProfile before, RunProfile after) {
    return Diff.of(List.of(before), List.of(after));
  }
}
