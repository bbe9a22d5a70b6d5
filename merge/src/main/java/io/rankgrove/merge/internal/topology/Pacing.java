package io.rankgrove.merge.internal.topology;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * When a changed job is published: soon after a quiet spell, every two seconds while it runs, and
 * less often if it is so large that publishing would take more than a small share of the thread.
 */
final class Pacing {
  /** Lets the other fragments of the same flush or file arrive. */
  private static final long SETTLE_MS = 300;

  private static final long INTERVAL_MS = 2_000;
  private static final int REST_PER_WORK = 40;
  private static final long LONGEST_REST_MS = 60_000;

  /** In the order of publication, so that those which have passed can be dropped from the front. */
  private final Map<String, Long> notBeforeMs = new LinkedHashMap<>();

  long dueMs(String job, long nowMs) {
    return Math.max(nowMs + SETTLE_MS, notBeforeMs.getOrDefault(job, 0L));
  }

  /** Runs a publication and notes what it cost. */
  void publish(String job, long nowMs, Runnable publication) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long startNs = threads.getCurrentThreadCpuTime();
    publication.run();
    long workMs = TimeUnit.NANOSECONDS.toMillis(threads.getCurrentThreadCpuTime() - startNs);
    forget(job);
    for (var oldest = notBeforeMs.values().iterator();
        oldest.hasNext() && oldest.next() < nowMs; ) {
      oldest.remove();
    }
    notBeforeMs.put(
        job, nowMs + Math.min(LONGEST_REST_MS, Math.max(INTERVAL_MS, REST_PER_WORK * workMs)));
  }

  void forget(String job) {
    notBeforeMs.remove(job);
  }
}
