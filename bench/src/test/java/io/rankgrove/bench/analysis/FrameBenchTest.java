package io.rankgrove.bench.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.bench.part.Figure;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.internal.base.OperationFailedException;
import java.util.List;
import org.junit.jupiter.api.Test;

class FrameBenchTest {
  @Test
  void reportsATimeAndFourRatiosForEachOperation() {
    List<Figure> figures = new FrameBench(200, 4).run(step -> {});

    assertThat(figures).hasSize(25).allMatch(figure -> figure.value() > 0);
    assertThat(figures.stream().map(Figure::key))
        .doesNotHaveDuplicates()
        .contains("frames.reduce.ms", "frames.subtract.tenTimesNodes.memoryRatio");
  }

  @Test
  void oneWrongNumberInAnyResultFailsTheBenchmark() {
    for (FrameBenchOperation operation : FrameBenchOperation.all(200, 4)) {
      GraphFrame result = operation.work().get();
      operation.check(result);
      for (Column column : List.of(result.column("time"), result.column("time (inc)"))) {
        GraphFrame wrong =
            result.withColumn(
                column.info(), row -> column.get(row.index()) + (row.index() == 3 ? 1 : 0));
        assertThatThrownBy(() -> operation.check(wrong))
            .isInstanceOf(OperationFailedException.class)
            .hasMessageContaining(operation.label());
      }
    }
  }
}
