package io.rankgrove.bench.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RangesBenchTest {
  @Test
  void everyOperationPassesItsOwnCheckAndGivesAFigure() {
    assertThat(new RangesBench(5_000).run(step -> {}))
        .hasSize(6)
        .allMatch(figure -> figure.value() > 0);
  }
}
