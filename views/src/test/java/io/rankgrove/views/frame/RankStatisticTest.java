package io.rankgrove.views.frame;

import static io.rankgrove.testing.Fragments.merge;
import static io.rankgrove.views.frame.Shows.json;
import static io.rankgrove.views.frame.Shows.show;
import static io.rankgrove.views.frame.Shows.thread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.read.JobData;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each rank takes 10 s, but the maxima of its two parts add up to 18. */
class RankStatisticTest {
  private static final JobData JOB =
      merge(
              thread(0, 0, "main=0", "main/solve=10", "main/wait=0"),
              thread(1, 0, "main=0", "main/solve=2", "main/wait=8"))
          .data();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "columns=time (inc),time",
        "squash",
        "update-inclusive",
        "where=time >= 0",
        "query=MATCH (p)->(*) WHERE p.name = \"main\"",
        "group-by=name"
      })
  void noStepAddsTheMaximaOfDifferentRanks(String step) {
    assertThat(show(JOB, "reduce=max", step, "no-header").lines())
        .containsExactly("10.000 0.000 main", "├─ 10.000 10.000 solve", "└─ 8.000 8.000 wait");
  }

  @Test
  void aFilterTestsTheStatisticAndKeepsEveryRankOfItsPaths() {
    // Rank 1 has only 2 s in solve, which still count for its main.
    assertThat(show(JOB, "reduce=median", "where=time > 5 OR name = \"main\"", "no-header").lines())
        .containsExactly("6.000 0.000 main", "└─ 6.000 6.000 solve");
  }

  @Test
  void sumsAndMergedSiblingsAreTakenWithinEachRank() {
    JobData job =
        merge(thread(0, 0, "a/dot=5", "b/dot=1"), thread(1, 0, "a/dot=1", "b/dot=4")).data();

    assertThat(show(job, "reduce=max", "where=name = \"dot\"", "no-header").lines())
        .containsExactly("6.000 6.000 dot");
    assertThat(show(JOB, "reduce=min", "subtree-sum=time=all", "metric=all", "no-header"))
        .startsWith("10.000 main");
  }

  @Test
  void aDrawingIsToldTheStatisticOfTheWhole() {
    String leaves = "where=name != \"main\"";

    assertThat(json(show(JOB, "reduce=max", leaves, "format=compact")).get("wholes"))
        .hasToString("{\"time (inc)\":10.0}");
    assertThat(json(show(JOB, "reduce=max", "callers", "format=compact")).get("wholes"))
        .hasToString("{\"time\":10.0}");
    assertThat(json(show(JOB, "reduce=sum", "format=compact")).has("wholes")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "squash",
        "update-inclusive",
        "update-exclusive",
        "where=time >= 0",
        "group-by=name"
      })
  void norDoesAStepAfterAnOperand(String step) {
    JobData even = merge(even(0), even(1), even(2)).data();

    assertThat(show(JOB, other -> even, "reduce=max", "minus=even", step, "no-header").lines())
        .containsExactly("6.000 0.000 main", "├─ 7.000 7.000 solve", "└─ 7.000 7.000 wait");
  }

  @Test
  void aFilterOfRatiosGivesTheRatioOfWhatItKeeps() {
    JobData even = merge(even(0), even(1)).data();
    String ratios =
        show(JOB, other -> even, "reduce=max", "over=even", "where=name != \"wait\"", "no-header");

    assertThat(ratios.lines()).containsExactly("3.333 - main", "└─ 3.333 3.333 solve");
  }

  @Test
  void groupsOfEqualMaximaAreAddedWithinEachRank() {
    JobData job = merge(thread(0, 0, "a=5", "b=1"), thread(1, 0, "a=2", "b=5")).data();

    assertThat(show(job, "reduce=max", "group-by=time", "no-header").lines())
        .containsExactly("7.000 7.000 5");
  }

  @Test
  void refusesToAddUpAMeanOfMaxima() {
    assertThatThrownBy(() -> show(JOB, "reduce=max", "group-by=name", "aggregate=mean", "squash"))
        .hasMessageContainingAll("each the max", "before you reduce");
    assertThat(show(JOB, "reduce=max", "group-by=name", "aggregate=max", "squash", "no-header"))
        .startsWith("10.000 0.000 main");
  }

  @Test
  void stacksHoldEachPathsOwnMaximumAndSaySo() {
    assertThat(show(JOB, "reduce=max", "columns=time (inc)", "format=folded").lines())
        .containsExactly("main;solve 10", "main;wait 8");
    assertThat(warnings("reduce=max", "plus=other", "format=folded"))
        .singleElement()
        .asString()
        .contains("no rank");
    assertThat(warnings("reduce=mean", "plus=other", "format=folded")).isEmpty();
  }

  @Test
  void aDrawingIsToldTheWholeAfterAnOperandToo() {
    String compact = show(JOB, other -> JOB, "reduce=max", "plus=other", "format=compact");

    assertThat(json(compact).get("wholes")).hasToString("{\"time (inc)\":20.0}");
  }

  private static Fragment.Builder even(int rank) {
    return thread(rank, 0, "main=0", "main/solve=3", "main/wait=1");
  }

  private static List<String> warnings(String... words) {
    return Shows.answer(JOB, other -> JOB, words).warnings();
  }
}
