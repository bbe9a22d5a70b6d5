package io.rankgrove.model.internal.trend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.internal.trend.Nights.Found;
import io.rankgrove.model.internal.trend.TrendChange.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ChangeSearchTest {
  record Course(String name, IntToDoubleFunction factor, List<String> findings) {
    Course(String name, IntToDoubleFunction factor, String... findings) {
      this(name, factor, Stream.of(findings).map(one -> "gcc f1 " + one).toList());
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static Stream<Course> courses() {
    return Stream.of(
        new Course("steady", night -> 1),
        new Course("up", night -> night < 9 ? 1 : 1.2, "STEP 9"),
        new Course("down", night -> night < 4 ? 1 : 0.8, "STEP 4"),
        new Course("below the least change", night -> night < 8 ? 1 : 1.01),
        new Course("an outlier", night -> night == 7 ? 3 : 1),
        new Course("an outlier at first", night -> night == 0 ? 3 : 1),
        new Course("two outliers in a row", night -> night == 7 || night == 8 ? 2 : 1),
        new Course(
            "a step and an outlier", night -> night == 4 ? 3 : night < 9 ? 1 : 1.2, "STEP 9"),
        new Course(
            "a step that overshoots", night -> night < 9 ? 1 : night == 9 ? 3 : 1.2, "STEP 9"),
        new Course("undone", night -> night >= 6 && night < 10 ? 1.2 : 1, "STEP 6", "STEP 10"),
        new Course(
            "two steps", night -> night < 5 ? 1 : night < 11 ? 1.2 : 1.5, "STEP 5", "STEP 11"),
        new Course("in the last three", night -> night < 13 ? 1 : 1.3, "STEP 13"),
        new Course("in the last two", night -> night < 14 ? 1 : 1.3, "STEP 14?"),
        new Course("in the last", night -> night < 15 ? 1 : 1.3, "STEP 15?"),
        new Course("appears", night -> night < 9 ? 0 : 1, "APPEARS 9"),
        new Course("appears in the last", night -> night < 15 ? 0 : 1, "APPEARS 15?"),
        new Course("disappears", night -> night < 9 ? 1 : 0, "DISAPPEARS 9"),
        new Course(
            "is there for a while", n -> n >= 4 && n < 9 ? 1 : 0, "APPEARS 4", "DISAPPEARS 9"),
        new Course("appears and steps", n -> n < 4 ? 0 : n < 10 ? 1 : 1.3, "APPEARS 4", "STEP 10"),
        new Course("is missing once", night -> night == 5 ? 0 : 1),
        new Course("is there once", night -> night == 5 ? 1 : 0));
  }

  @ParameterizedTest
  @MethodSource("courses")
  void aCourseIsNamedInItsPathAloneWithOrWithoutNoise(Course course) {
    for (double noise : new double[] {0, 0.015}) {
      Nights nights = new Nights(1, 16, 100).plant(1, course.factor).noise(noise, 2 * noise);

      assertThat(nights.findingsOfPaths()).as("noise %s", noise).isEqualTo(course.findings);
    }
  }

  @Test
  void aDriftIsNoStaircase() {
    for (int start : new int[] {0, 12}) {
      Nights nights =
          new Nights(2, 32, 100).plant(1, night -> Math.pow(1.015, Math.max(0, night - start)));

      List<Found> found =
          nights.noise(0.02, 0.03).findings(true).stream()
              .filter(one -> one.path().equals("f1"))
              .toList();

      assertThat(found).hasSize(1);
      TrendChange drift = found.get(0).change();
      assertThat(drift.kind()).isEqualTo(Kind.DRIFT);
      assertThat(drift.run()).isCloseTo(start + 1, within(3));
      assertThat(drift.percent()).isCloseTo(100 * Math.pow(1.015, 31 - start) - 100, within(6.0));
    }
  }

  @Test
  void smallStepsAddUp() {
    Nights nights =
        new Nights(7, 32, 20).plant(1, night -> Math.pow(1.025, Math.min(4, night / 4)));

    assertThat(nights.findingsOfPaths()).containsExactly("gcc f1 DRIFT 4");
  }

  @Test
  void aWeeklyCheckpointDoesNotHideANewPath() {
    Nights nights =
        new Nights(8, 32, 20)
            .change((night, c, k, time) -> k < 3 && night % 7 != 3 ? 0 : time)
            .plant(15, night -> night < 22 ? 0 : 1);

    assertThat(nights.findingsOfPaths()).containsExactly("gcc f15 APPEARS 22");
  }

  @Test
  void aTrifleInTheRunsWithoutASampleIsNoLevel() {
    double[] values = new double[16];
    Arrays.setAll(values, run -> run >= 4 && run < 8 ? 0.01 : 3e-6);

    assertThat(new SeriesFit(values, 0.01, UsualNoise.UNKNOWN, 1e-4).changes()).isEmpty();
  }

  @Test
  void aSlowNightOfAllPathsIsAnOutlierOfTheTotal() {
    Nights nights =
        new Nights(3, 16, 100).change((night, c, k, time) -> night == 6 ? 2 * time : time);

    assertThat(nights.noise(0.02, 0.02).findings(true)).isEmpty();
    assertThat(nights.trends(true).get(0).total().orElseThrow().outliers()).containsExactly(6);
  }

  @Test
  void aStepOfMostPathsIsNotTakenOutAsNoiseNorBlamedOnTheOthers() {
    Nights nights =
        new Nights(4, 16, 10)
            .change((night, c, k, time) -> night >= 8 && k > 1 ? 1.3 * time : time);

    assertThat(nights.noise(0.015, 0.02).findingsOfPaths())
        .hasSize(16)
        .allMatch(found -> found.matches("\\w+ f[2-9] STEP 8"));
    assertThat(nights.trends(true).get(0).sharedSteps()).containsExactly(8);
  }

  @Test
  void aStepThatIsSpreadOverSmallCalleesIsNamedInTheirCaller() {
    Nights nights =
        new Nights(5, 16, 2000)
            .change(
                (night, compiler, k, time) ->
                    compiler == Nights.GCC && k % 10 == 3 && night >= 8 ? 1.3 : 1)
            .noise(0.2, 0);

    assertThat(nights.findingsOfPaths()).containsExactly("gcc phase3 STEP 8");
  }

  @Test
  void runsThatTakeTurnsAreSplitEvenIfNothingNamesTheirKind() {
    Nights nights = new Nights(6, 16, 100).plant(0, night -> night < 9 ? 1 : 1.2).noise(0.02, 0.02);

    assertThat(nights.findings(false))
        .filteredOn(found -> !found.path().equals("total"))
        .map(Found::toString)
        .containsExactly("2/2 f0 STEP 9");
  }

  @Test
  void runsOfOneKindStayTogether() {
    for (int seed = 0; seed < 30; seed++) {
      Nights alike =
          new Nights(seed, 16, 100).change((night, c, k, time) -> 1.0 + k).noise(0.05, 0.05);

      assertThat(alike.trends(false)).hasSize(1);
    }
  }
}
