package io.rankgrove.merge.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class PauseDetectorTest {
  private final AtomicLong clockNs = new AtomicLong();
  private final PauseDetector detector = new PauseDetector(Duration.ofSeconds(8), clockNs::get);

  private void runFor(int seconds) {
    for (int i = 0; i < seconds; i++) {
      clockNs.addAndGet(TimeUnit.SECONDS.toNanos(1));
      detector.tick();
    }
  }

  @Test
  void doubtStartsWithThePauseAndEndsAfterSomeHeartbeats() {
    runFor(10);
    assertThat(detector.inDoubt()).isFalse();

    clockNs.addAndGet(TimeUnit.SECONDS.toNanos(9));
    assertThat(detector.inDoubt()).as("before its own thread has woken").isTrue();
    runFor(3);
    assertThat(detector.inDoubt()).isTrue();
    runFor(3);
    assertThat(detector.inDoubt()).isFalse();
  }
}
