package io.rankgrove.server.routes;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Limit;
import io.rankgrove.views.api.View;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private static final long HEAP_BYTES = 512L << 20;

  @Test
  void aReportWaitsForAFrameThatFillsTheHeapUntilItsSizeIsKnown() throws Exception {
    MemoryBudget budget = new MemoryBudget(HEAP_BYTES);
    FutureTask<Capacity.Claim> report = new FutureTask<>(() -> budget.claim(View.REPORT_VALUES));
    Thread asking = new Thread(report);

    try (Capacity.Claim frame = budget.claim(Limit.FRAME_VALUES.defaultValue())) {
      asking.start();
      while (asking.isAlive() && asking.getState() != Thread.State.TIMED_WAITING) {
        Thread.onSpinWait();
      }
      assertThat(report).isNotDone();

      frame.shrinkTo(MemoryBudget.unitsOf(1_000));
      assertThat(report).succeedsWithin(Duration.ofMinutes(1));
    }
  }
}
