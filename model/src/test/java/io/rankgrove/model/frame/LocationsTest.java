package io.rankgrove.model.frame;

import static io.rankgrove.model.frame.Frames.show;
import static io.rankgrove.model.frame.Frames.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import java.util.Random;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LocationsTest {
  private static final GraphFrame RANKS = tree("a=1,2,9,4 a/b=-,0,NaN,6 a/c=NaN,NaN,-,-");

  @Test
  void reductionsSkipAbsentRowsAndNanButCountZeros() {
    assertThat(show(RANKS.reduce(Aggregate.MEAN), "time")).isEqualTo("a=4 a/b=3 a/c=NaN");
    assertThat(show(RANKS.reduce(Aggregate.MEDIAN), "time")).isEqualTo("a=3 a/b=3 a/c=NaN");
    assertThat(show(RANKS.reduce(Aggregate.MIN), "time")).isEqualTo("a=1 a/b=0 a/c=NaN");
    assertThat(show(RANKS.reduce(Aggregate.named("Max")), "time")).isEqualTo("a=9 a/b=6 a/c=NaN");
    assertThat(show(RANKS.reduce(values -> values[values.length - 1]), "time"))
        .isEqualTo("a=4 a/b=6 a/c=NaN");
  }

  @Test
  void aSumOfNothingButNanIsNan() {
    assertThat(show(RANKS.reduce(Aggregate.SUM), "time")).isEqualTo("a=16 a/b=6 a/c=NaN");
  }

  @Test
  void anAbsentRankIsRefusedWithTheKnownOnes() {
    assertThatThrownBy(() -> RANKS.selectRank(7))
        .isInstanceOf(BadInputException.class)
        .hasMessage("the frame has no rows for rank 7; it has 4 ranks, from 0 to 3");
    assertThatThrownBy(() -> RANKS.selectThread(-1))
        .hasMessageContaining("not told apart by thread");
  }

  @Test
  void threadsCanBeReducedWhileRanksStay() {
    GraphFrame reduced = job(new Random(1)).frame().reduce(Collapse.THREADS, Aggregate.MAX);
    assertThat(reduced.rows().locations())
        .containsExactly(new Location(0, -1), new Location(1, -1));
  }

  @Property(tries = 20, seed = "4")
  void selectingAndCollapsingAFrameEqualsReadingThatScope(
      @ForAll long seed, @ForAll Collapse collapse) {
    InMemoryJob job = job(new Random(seed));
    GraphFrame whole = job.frame();
    assertSame(whole.collapse(collapse), job.frame(Scope.ALL.collapsed(collapse)));
    assertSame(
        whole.selectRank(1).collapse(collapse),
        job.frame(Scope.ALL.withRank(1).collapsed(collapse)));
    assertSame(whole.selectThread(1), job.frame(Scope.ALL.withThread(1)));
  }

  private static void assertSame(GraphFrame actual, GraphFrame expected) {
    assertThat(actual.rows().locations()).isEqualTo(expected.rows().locations());
    assertThat(actual.columns().stream().map(Column::info))
        .containsExactlyElementsOf(expected.columns().stream().map(Column::info).toList());
    for (Column column : expected.columns()) {
      assertThat(show(actual, column.name()))
          .as(column.name())
          .isEqualTo(show(expected, column.name()));
    }
  }

  private static InMemoryJob job(Random random) {
    InMemoryJob job = new InMemoryJob("job", Limits.DEFAULT);
    for (int i = 0; i < 4; i++) {
      Shape.Builder shape = Shape.builder();
      for (int node = 0; node < 5; node++) {
        shape.add(random.nextInt(node + 1) - 1, "n" + node);
      }
      Supplier<double[]> numbers = () -> random.ints(5, 1, 9).asDoubleStream().toArray();
      MetricColumn wall =
          MetricColumn.of(Metric.inclusive("wall (inc)", "sec"), numbers.get())
              .with(Field.LAPS, numbers.get());
      for (Field statistic : Field.STATISTICS) {
        wall = wall.with(statistic, numbers.get());
      }
      job.add(
          Fragment.builder("job", "source", 0)
              .rank(i / 2)
              .thread(i % 2)
              .shape(shape.build())
              .columns(
                  wall,
                  MetricColumn.of(
                      new Metric("own", "", 4, false, true, Combine.SUM, false), numbers.get()),
                  MetricColumn.of(
                      new Metric("peak", "", 1, true, false, Combine.MAX, false), numbers.get()),
                  MetricColumn.of(
                          new Metric("util", "%", 0.5, true, false, Combine.SUM, true),
                          numbers.get())
                      .with(Field.DENOMINATOR, numbers.get()))
              .build());
    }
    return job;
  }
}
