package io.rankgrove.merge.internal.topology;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * When a changed job is published: soon after its first change, then every two seconds while it
 * runs. One so large that this would take much of the thread waits longer, or until it is quiet.
 */
final class PublishSchedule {
  /** Lets the other fragments of the same flush or file arrive. */
  private static final long SETTLE_MS = 300;

  private static final long QUIET_MS = 1_000;
  private static final long INTERVAL_MS = 2_000;
  private static final long LONGEST_REST_MS = 60_000;
  private static final int REST_PER_WORK_WHILE_CHANGING = 120;
  private static final int REST_PER_WORK_ONCE_QUIET = 4;

  private record Rest(long whileChangingMs, long onceQuietMs) {
    static final Rest NONE = new Rest(0, 0);
  }

  /** In the order of publication, so that those which have passed can be dropped from the front. */
  private final Map<String, Rest> rests = new LinkedHashMap<>();

  private final Map<String, Long> firstChangesMs = new HashMap<>();

  private final long longestRestMs;

  PublishSchedule() {
    longestRestMs = LONGEST_REST_MS;
  }

  /** For the first stage, whose silence about a job the second takes for that of the job. */
  PublishSchedule(Duration stallAfter) {
    longestRestMs = Math.min(LONGEST_REST_MS, stallAfter.toMillis() * 3 / 4);
  }

  /** Notes a change, and returns when the job is due unless it changes again. */
  long changed(String job, long nowMs) {
    long firstChangeMs = firstChangesMs.computeIfAbsent(job, unused -> nowMs);
    Rest rest = rests.getOrDefault(job, Rest.NONE);
    return Math.min(
        Math.max(firstChangeMs + SETTLE_MS, rest.whileChangingMs),
        Math.max(nowMs + QUIET_MS, rest.onceQuietMs));
  }

  /** Runs a publication and notes what it cost. */
  void publish(String job, long nowMs, Runnable publication) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    long startNs = threads.getCurrentThreadCpuTime();
    publication.run();
    published(
        job, nowMs, TimeUnit.NANOSECONDS.toMillis(threads.getCurrentThreadCpuTime() - startNs));
  }

  void published(String job, long nowMs, long workMs) {
    forget(job);
    for (var oldest = rests.values().iterator();
        oldest.hasNext() && oldest.next().whileChangingMs < nowMs; ) {
      oldest.remove();
    }
    rests.put(
        job,
        new Rest(
            nowMs + bounded(REST_PER_WORK_WHILE_CHANGING * workMs),
            nowMs + bounded(REST_PER_WORK_ONCE_QUIET * workMs)));
  }

  void forget(String job) {
    rests.remove(job);
    firstChangesMs.remove(job);
  }

  private long bounded(long restMs) {
    return Math.max(INTERVAL_MS, Math.min(longestRestMs, restMs));
  }
}
