package io.rankgrove.merge.internal.publish;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CpuBudgetTest {
  private static final long MS = 1_000_000;
  private static final long START_MS = 100_000;

  private final CpuBudget budget = new CpuBudget(10, Duration.ofMillis(400));
  private final List<String> admitted = new ArrayList<>();

  private boolean enter(String job, String partition, long deadlineMs) {
    return budget.enter(job, START_MS, deadlineMs, () -> admitted.add(job + partition));
  }

  @Test
  void jobsWaitInOrderForADebtAndAJobsPartitionsGoTogether() {
    assertThat(enter("first", "0", Long.MAX_VALUE)).isTrue();
    budget.charge(500 * MS, START_MS);

    assertThat(enter("a", "0", Long.MAX_VALUE)).isFalse();
    enter("b", "0", Long.MAX_VALUE);
    enter("a", "1", Long.MAX_VALUE);
    budget.admit(START_MS + 900);
    assertThat(admitted).isEmpty();

    budget.admit(START_MS + 1_000);
    assertThat(admitted).containsExactly("a0", "a1", "b0");
  }

  @Test
  void workCostsTenfoldWhileThereIsABacklogAndNoLonger() {
    budget.skimp(START_MS);
    budget.charge(100 * MS, START_MS);
    assertThat(enter("a", "0", Long.MAX_VALUE)).isFalse();

    budget.skimp(START_MS + 400);
    budget.admit(START_MS + 800);
    assertThat(admitted).isEmpty();
    budget.admit(START_MS + 900);
    assertThat(admitted).containsExactly("a0");

    budget.skimp(START_MS + 1_000);
    assertThat(budget.enter("b", START_MS + 1_000, Long.MAX_VALUE, () -> {})).isTrue();
  }

  @Test
  void aDeadlineEndsTheWait() {
    budget.charge(5_000 * MS, START_MS);
    enter("a", "0", START_MS + 100);
    enter("b", "0", START_MS + 200);

    budget.admit(START_MS + 100);

    assertThat(admitted).containsExactly("a0");
  }

  @Test
  void endlessDemandGetsItsShare() {
    budget.charge(401 * MS, START_MS);
    for (int job = 0; job < 20_000; job++) {
      enter("job" + job, "", Long.MAX_VALUE);
    }

    for (long nowMs = START_MS; nowMs < START_MS + 60_000; nowMs += 20) {
      int before = admitted.size();
      budget.admit(nowMs);
      budget.charge((admitted.size() - before) * MS, nowMs);
    }

    assertThat(admitted.size()).as("milliseconds of work in a minute").isBetween(5_950, 6_050);
  }
}
