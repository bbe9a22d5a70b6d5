package io.rankgrove.server.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class LookBudgetTest {

  @Test
  void aHugeJobTakesItsOwnShareAndLeavesTheOthersTheirPace() {
    LookBudget budget = new LookBudget(new double[] {3_000, 3_000, 3_000, 3_000, 10, 0.2, 0.2});

    assertThat(budget.restMs(10)).isEqualTo(LookBudget.LEAST_REST_MS);
    assertThat(new LookBudget(new double[] {3_000}).restMs(3_000)).isEqualTo(200_000);
  }

  @Test
  void anyJobsTogetherTakeAtMostATwentiethOfACore() {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 200; round++) {
      double[] costsMs = random.doubles(random.nextInt(2_000), -3, 8).map(Math::exp).toArray();
      LookBudget budget = new LookBudget(costsMs);

      assertThat(Arrays.stream(costsMs).map(ms -> ms / budget.restMs(ms)).sum()).isLessThan(0.0501);
    }
  }
}
