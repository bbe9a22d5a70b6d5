package io.rankgrove.merge.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.internal.merge.Backlog;
import org.junit.jupiter.api.Test;

class MergerLagTest {
  @Test
  void theTimeSinceAMeasurementIsPossibleLagButIsNotReported() {
    MergerLag.Finding caughtUp = new MergerLag.Finding(100_000, 100_000);
    MergerLag.Finding behind = new MergerLag.Finding(100_000, 99_990);

    assertThat(caughtUp.seenFrom(101_000)).isEqualTo(Backlog.NONE);
    assertThat(caughtUp.seenFrom(106_000)).isEqualTo(new Backlog(0, 6_000));
    assertThat(behind.seenFrom(106_000)).isEqualTo(new Backlog(10, 6_010));
  }
}
