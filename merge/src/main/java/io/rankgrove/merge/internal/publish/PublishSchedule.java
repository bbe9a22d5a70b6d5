package io.rankgrove.merge.internal.publish;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * When a partition sums up a changed job: soon after its first change, and then in rounds. Rounds
 * go by the clock and the job's name, so all partitions sum up at once and one tree follows.
 */
public final class PublishSchedule {
  /** Lets the other fragments of the same flush or file arrive. */
  private static final long SETTLE_MS = 300;

  /** With the trip through both stages, it keeps a tree well under three seconds old. */
  private static final long ROUND_MS = 1_500;

  /** Spreads many jobs over a round, and still lets them share commits. */
  private static final int PHASES = 3;

  /** A job that has been quiet for this long starts anew. */
  private static final long FORGET_AFTER_MS = 10_000;

  /** In the order of publication, so that those which have passed can be dropped from the front. */
  private final Map<String, Long> publishedMs = new LinkedHashMap<>();

  /** When a job is due that has its first change since it was summed up. */
  public long dueMs(String job, long nowMs) {
    Long lastMs = publishedMs.get(job);
    if (lastMs == null || nowMs - lastMs > FORGET_AFTER_MS) {
      return nowMs + SETTLE_MS;
    }
    long phaseMs = Math.floorMod(job.hashCode(), PHASES) * ROUND_MS / PHASES;
    return nowMs + ROUND_MS - Math.floorMod(nowMs - phaseMs, ROUND_MS);
  }

  public void published(String job, long nowMs) {
    forget(job);
    for (var oldest = publishedMs.values().iterator();
        oldest.hasNext() && nowMs - oldest.next() > FORGET_AFTER_MS; ) {
      oldest.remove();
    }
    publishedMs.put(job, nowMs);
  }

  public void forget(String job) {
    publishedMs.remove(job);
  }
}
