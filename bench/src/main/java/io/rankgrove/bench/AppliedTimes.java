package io.rankgrove.bench;

import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Keeps asking a server how many fragments it has applied. The nth counts as visible at the first
 * answer that has n.
 */
final class AppliedTimes {
  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  private final JobsClient jobs;
  private final Duration pollInterval;
  private final long[] visibleNs;
  private int applied;

  AppliedTimes(ApiClient api, Duration pollInterval, int maxFragments) {
    jobs = new JobsClient(api);
    this.pollInterval = pollInterval;
    visibleNs = new long[maxFragments];
  }

  /** Waits for one interval, asks, and returns the count. */
  int poll() throws InterruptedException {
    Thread.sleep(pollInterval.toMillis());
    int answer = jobs.list().stream().mapToInt(job -> (int) job.counters().applied()).sum();
    if (answer < applied || answer > visibleNs.length) {
      throw new OperationFailedException(
          "the server had applied %s fragments of at most %s, and then %s"
              .formatted(applied, visibleNs.length, answer));
    }
    Arrays.fill(visibleNs, applied, answer, System.nanoTime());
    applied = answer;
    return applied;
  }

  /** Throws if the count stands still for long. */
  void await(int fragments) throws InterruptedException {
    long changedNs = System.nanoTime();
    for (int before = applied; before < fragments; before = applied) {
      if (poll() > before) {
        changedNs = System.nanoTime();
      } else if (System.nanoTime() - changedNs > TIMEOUT.toNanos()) {
        throw new OperationFailedException(
            "the server has applied only " + applied + " of " + fragments + " fragments");
      }
    }
  }

  /** How long after the given times the fragments of a range were visible, in milliseconds. */
  Percentiles lagsMs(int from, int until, IntToLongFunction sinceNs) {
    return Percentiles.of(
        IntStream.range(from, until)
            .mapToDouble(n -> (visibleNs[n] - sinceNs.applyAsLong(n)) / 1e6));
  }
}
