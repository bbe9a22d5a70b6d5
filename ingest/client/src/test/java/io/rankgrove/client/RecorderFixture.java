package io.rankgrove.client;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.awaitility.core.ThrowingRunnable;

/** A recorder on a clock that moves only when a test says so. */
abstract class RecorderFixture {
  static final Duration NEVER = Duration.ofDays(1);
  static final Duration OFTEN = Duration.ofMillis(2);

  final AtomicLong nowNs = new AtomicLong(-5_000_000_000L);
  final MergingSink sink = new MergingSink();

  Recorder.Builder builder(Duration flushInterval) {
    return Recorder.builder()
        .job("job")
        .rank(0)
        .rankCount(1)
        .clock(nowNs::get)
        .flushInterval(flushInterval);
  }

  Recorder start(Duration flushInterval) {
    return builder(flushInterval).start(sink);
  }

  void pass(int seconds) {
    nowNs.addAndGet(TimeUnit.SECONDS.toNanos(seconds));
  }

  void work(Recorder recorder, String label, int seconds) {
    try (var region = recorder.region(label)) {
      pass(seconds);
    }
  }

  static void onNewThread(Runnable task) {
    Thread thread = new Thread(task);
    thread.start();
    try {
      thread.join();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  static void eventually(ThrowingRunnable assertion) {
    await().pollInterval(OFTEN).atMost(Duration.ofSeconds(30)).untilAsserted(assertion);
  }
}
