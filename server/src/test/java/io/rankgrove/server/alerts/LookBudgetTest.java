package io.rankgrove.server.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LookBudgetTest {

  @Test
  void aHugeJobTakesItsOwnShareAndLeavesTheOthersTheirPace() {
    LookBudget budget =
        new LookBudget(new double[] {3_000, 3_000, 3_000, 3_000, 10, 0.2, 0.2}, false);

    assertThat(budget.restMs(10)).isEqualTo(LookBudget.LEAST_REST_MS);
    assertThat(new LookBudget(new double[] {3_000}, false).restMs(3_000)).isEqualTo(200_000);
  }

  @Test
  void aBacklogSlowsTheLooksOnlyWhereThereAreMany() {
    double[] many = new double[1_000];
    Arrays.fill(many, 0.3);

    assertThat(new LookBudget(many, false).restMs(0.3)).isEqualTo(6_000);
    assertThat(new LookBudget(many, true).restMs(0.3)).isEqualTo(20_000);
    assertThat(new LookBudget(new double[] {20, 0.3}, true).restMs(20))
        .isEqualTo(LookBudget.LEAST_REST_MS);
  }

  @Test
  void anyJobsTogetherTakeAtMostATwentiethOfACore() {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 200; round++) {
      double[] costsMs = random.doubles(random.nextInt(2_000), -3, 8).map(Math::exp).toArray();
      LookBudget budget = new LookBudget(costsMs, false);

      assertThat(Arrays.stream(costsMs).map(ms -> ms / budget.restMs(ms)).sum()).isLessThan(0.0501);
    }
  }
}
