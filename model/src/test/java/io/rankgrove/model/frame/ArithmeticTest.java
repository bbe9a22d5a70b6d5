package io.rankgrove.model.frame;

import static io.rankgrove.model.frame.Frames.graph;
import static io.rankgrove.model.frame.Frames.show;
import static io.rankgrove.model.frame.Frames.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.tree.Units;
import org.junit.jupiter.api.Test;

class ArithmeticTest {
  private static final GraphFrame LEFT = tree("m=6 m/idle=0 m/io=3 m/old=5");
  private static final GraphFrame RIGHT = tree("m=2 m/idle=0 m/io=0 m/new=7");

  @Test
  void unifyGrowsOnlyTheLeftTableAndMarksEachSide() {
    GraphFrame.Unified both = LEFT.unify(RIGHT);
    assertThat(show(both.left(), "time")).isEqualTo("m=6 m/idle=0 m/io=3 m/new=NaN m/old=5");
    assertThat(show(both.left(), "_missing_node")).isEqualTo("m=0 m/idle=0 m/io=0 m/new=2 m/old=1");
    assertThat(show(both.right(), "time")).isEqualTo("m=2 m/idle=0 m/io=0 m/new=7 m/old=-");
    assertThat(LEFT.unify(LEFT).left().findColumn("_missing_node")).isEmpty();
  }

  @Test
  void anAbsentNodeIsZeroInSumsOnEitherSide() {
    assertThat(show(LEFT.add(RIGHT), "time"))
        .isEqualTo("m=8 m/idle=0 m/io=3 m/new=7 m/old=5")
        .isEqualTo(show(RIGHT.add(LEFT), "time"));
    assertThat(show(LEFT.subtract(RIGHT), "time"))
        .isEqualTo("m=4 m/idle=0 m/io=3 m/new=-7 m/old=5");
  }

  @Test
  void anAbsentNodeAndZeroOverZeroGiveNoProductOrQuotient() {
    assertThat(show(LEFT.multiply(RIGHT), "time"))
        .isEqualTo("m=12 m/idle=0 m/io=0 m/new=NaN m/old=NaN");
    assertThat(show(LEFT.divide(RIGHT), "time"))
        .isEqualTo("m=3 m/idle=NaN m/io=Infinity m/new=NaN m/old=NaN");
  }

  @Test
  void ranksThatOnlyTheRightHasAreKept() {
    assertThat(show(tree("a=5,6").subtract(tree("a=1,1,4")), "time")).isEqualTo("a=4,5,-4");
  }

  @Test
  void subtractingAFrameFromItselfLeavesItAsItWas() {
    GraphFrame frame = tree("a=5 a/b=6");
    assertThat(show(frame.subtract(frame), "time")).isEqualTo("a=0 a/b=0");
    assertThat(show(frame, "time")).isEqualTo("a=5 a/b=6");
  }

  @Test
  void equalSiblingsPairInOrder() {
    assertThat(show(tree("a=0 a/f=10 a/f=20").subtract(tree("a=0 a/f=1 a/f=2 a/f=3")), "time"))
        .isEqualTo("a=0 a/f=9 a/f=18 a/f=-3");
  }

  @Test
  void functionsOfCallGraphsPairWhoeverCallsThem() {
    GraphFrame difference =
        graph("m=1 a=2 f=9", "m>a a>f f>f").subtract(graph("m=1 b=2 f=4", "m>b b>f f>f"));
    assertThat(show(difference, "time")).isEqualTo("m=0 a=2 f=5 b=-2");
  }

  @Test
  void rowsThatMergeFromBothSidesAreNoLongerOneSided() {
    GraphFrame merged =
        tree("a=1 a/f=1").subtract(tree("b=1 b/f=1")).filter(row -> row.name().equals("f"));
    assertThat(show(merged, "_missing_node")).isEqualTo("f=0");
  }

  @Test
  void theRightSideIsConvertedToTheUnitOfTheLeft() {
    GraphFrame millis = tree(Metric.exclusive("time", "msec"), "a=500");
    assertThat(show(tree("a=2").subtract(millis), "time")).isEqualTo("a=1.5");
    assertThat(show(tree("a=2").divide(millis), "time")).isEqualTo("a=4");
    assertThat(tree("a=2").divide(millis).column("time").info().unit()).isEmpty();
    assertThat(tree("a=2").multiply(millis).column("time").info().unit()).isEqualTo("sec^2");
  }

  @Test
  void unitsOfDifferentKindsAreRefusedAndAnUnstatedOneIsFlagged() {
    assertThatThrownBy(() -> tree("a=2").add(tree(Metric.exclusive("time", "cycles"), "a=1")))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("sec", "cycles");
    assertThat(tree("a=2").add(tree(Metric.exclusive("time", ""), "a=1")).run().warnings())
        .containsExactly("only one frame states the unit of 'time'; both are taken to be in sec");
  }

  @Test
  void unitsConvertWithinTheirKind() {
    assertThat(Units.factor("min", "Seconds")).hasValue(60);
    assertThat(Units.factor("MiB", "KB")).hasValue(1048.576);
    assertThat(Units.factor("GB/sec", "MB/ms").orElseThrow()).isCloseTo(1, within(1e-12));
    assertThat(Units.factor("joules", "joules")).hasValue(1);
    assertThat(Units.factor("Mb", "MB")).isEmpty();
    assertThat(Units.factor("MB", "MB/s")).isEmpty();
  }

  @Test
  void aMetricOnlyOnTheRightIsDroppedAndOneOnlyOnTheLeftRefused() {
    assertThat(LEFT.add(RIGHT.updateInclusive()).inclusiveMetrics()).isEmpty();
    assertThatThrownBy(() -> LEFT.updateInclusive().add(RIGHT))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("lacks the metric 'time (inc)'");
  }

  @Test
  void oneRankGoesWithAFrameWithoutRanksButSeveralDoNot() {
    GraphFrame ranks = tree("a=5,6");
    assertThat(show(ranks.selectRank(1).subtract(tree("a=1")), "time")).isEqualTo("a=5");
    assertThatThrownBy(() -> tree("a=1").subtract(ranks))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("the right frame has a row per rank");
  }
}
