package io.rankgrove.server.routes;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Limit;
import io.rankgrove.server.pressure.Capacity;
import io.rankgrove.views.api.View;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private static final long HEAP_BYTES = 512L << 20;

  @Test
  void aReportWaitsForAFrameThatFillsTheHeapUntilItsSizeIsKnown() throws Exception {
    MemoryBudget budget = new MemoryBudget(HEAP_BYTES);
    try (Capacity.Claim frame = budget.claim(Limit.FRAME_VALUES.defaultValue()).get()) {
      CompletableFuture<Capacity.Claim> report = budget.claim(View.REPORT_VALUES);
      assertThat(report).isNotDone();

      frame.shrinkTo(MemoryBudget.unitsOf(1_000));

      assertThat(report).isCompleted();
    }
  }
}
