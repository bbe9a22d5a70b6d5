package io.rankgrove.model.frame;

import static io.rankgrove.model.frame.Frames.TIME;
import static io.rankgrove.model.frame.Frames.show;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.Combine;
import io.rankgrove.model.Metric;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One function makes calls of 1 and 3 in one place and a call of 8 in another. */
class StatisticsTest {
  private static final Metric UTIL = new Metric("util", "%", 0.01, false, false, Combine.SUM, true);

  @Test
  void rowsThatMergePoolTheirCalls() {
    List<GraphFrame> merged =
        List.of(
            onTwoRanks().collapse(Collapse.ALL),
            onTwoRanks().reduce(Aggregate.SUM),
            asSiblings().squash(),
            asSiblings().groupBy("name", Aggregate.SUM),
            asSiblings().groupBy("name", Map.of("time", Aggregate.SUM, "util", Aggregate.SUM)),
            alone(TIME, 1, 3).add(alone(Metric.exclusive("time", "ms"), 8000)));
    for (GraphFrame frame : merged) {
      assertPooled(frame);
      assertThat(show(frame, "time")).isEqualTo("f=12");
      assertThat(show(frame, "laps.time")).isEqualTo("f=3");
      assertThat(show(frame, "util")).isEqualTo("f=40");
    }
  }

  @Test
  void otherReductionsApplyToValuesLapsAndRatiosButStillPoolCalls() {
    GraphFrame mean = onTwoRanks().reduce(Aggregate.MEAN);
    assertPooled(mean);
    assertThat(show(mean, "laps.time")).isEqualTo("f=1.5");
    assertThat(show(mean, "util")).isEqualTo("f=62.5");
    assertThat(show(mean.squash(), "util")).isEqualTo("f=62.5");
  }

  @Test
  void aDifferenceKeepsOnlyWhatCanBeSubtracted() {
    GraphFrame difference = alone(TIME, 1, 3).subtract(alone(TIME, 8));
    assertThat(difference.columns().stream().map(c -> c.name() + "=" + c.get(0)))
        .containsExactlyInAnyOrder("time=-4.0", "laps.time=1.0", "mean.time=-6.0", "util=-75.0");
  }

  @Test
  void ratiosThatLostTheirPartsAreNotAddedUp() {
    GraphFrame means = asSiblings().reduce(Aggregate.MEAN);
    assertThat(show(means.squash(), "util")).isEqualTo("f=NaN");
  }

  @Test
  void aRatioIsSummedAlongTheTreeByItsParts() {
    FrameBuilder builder = builder(TIME);
    int outer = builder.add(Graph.NO_PARENT, "f");
    calls(builder.row(outer), 1, 3);
    calls(builder.row(builder.add(outer, "g")), 8);
    GraphFrame frame = builder.build();
    assertThat(show(frame.updateInclusive(), "util (inc)")).isEqualTo("f=40 f/g=100");
    assertThat(show(frame.subtreeSum("util", "all"), "all")).isEqualTo("f=40 f/g=100");
    assertThat(show(frame.subtreeSum("util", "util").squash(), "util")).isEqualTo("f=40 f/g=100");
    assertThat(show(frame.updateInclusive().select("util (inc)").generateExclusive(), "util"))
        .isEqualTo("f=25 f/g=100");
  }

  private static void assertPooled(GraphFrame frame) {
    assertThat(Stream.of("count", "min", "max", "mean").map(s -> frame.column(s + ".time").get(0)))
        .containsExactly(3.0, 1.0, 8.0, 4.0);
    assertThat(frame.column("stddev.time").get(0)).isCloseTo(Math.sqrt(13), within(1e-9));
  }

  private static GraphFrame onTwoRanks() {
    FrameBuilder builder = builder(TIME);
    int f = builder.add(Graph.NO_PARENT, "f");
    calls(builder.row(f, new Location(0, 0)), 1, 3);
    return calls(builder.row(f, new Location(1, 0)), 8).build();
  }

  private static GraphFrame asSiblings() {
    FrameBuilder builder = builder(TIME);
    calls(builder.row(builder.add(Graph.NO_PARENT, "f")), 1, 3);
    return calls(builder.row(builder.add(Graph.NO_PARENT, "f")), 8).build();
  }

  private static GraphFrame alone(Metric time, double... durations) {
    FrameBuilder builder = builder(time);
    return calls(builder.row(builder.add(Graph.NO_PARENT, "f")), durations).build();
  }

  private static FrameBuilder builder(Metric time) {
    FrameBuilder builder = new FrameBuilder();
    Arrays.stream(Quantity.values())
        .filter(quantity -> quantity != Quantity.DENOMINATOR && quantity.field(time).isPresent())
        .forEach(quantity -> builder.column(new ColumnInfo(time, quantity)));
    return builder
        .column(new ColumnInfo(UTIL, Quantity.NUMERATOR))
        .column(new ColumnInfo(UTIL, Quantity.DENOMINATOR));
  }

  /** The two calls are busy for 1 in 4 and the single call for 1 in 1. */
  private static FrameBuilder calls(FrameBuilder row, double... durations) {
    DoubleSummaryStatistics all = Arrays.stream(durations).summaryStatistics();
    return row.set("time", all.getSum())
        .set("laps.time", durations.length)
        .set("count.time", durations.length)
        .set("sum.time", all.getSum())
        .set("sqr.time", Arrays.stream(durations).map(d -> d * d).sum())
        .set("min.time", all.getMin())
        .set("max.time", all.getMax())
        .set("numerator.util", 1)
        .set("denominator.util", durations.length == 1 ? 1 : 4);
  }
}
