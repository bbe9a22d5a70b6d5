package io.rankgrove.client.internal.sampling;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the threads that JFR does not sample: the blocked ones, and those in native code. JFR
 * reports a wait only when it is over, which for a hung thread is never. Taking stacks pauses the
 * JVM briefly, so a blocked thread's is reused while its CPU clock stands still. Thread-safe.
 */
final class ThreadPoller {
  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private final LongSupplier clock;
  private long polledNs;

  /** A thread with a tree of its own. */
  static final class Followed {
    final long id;
    final Thread thread;
    final ThreadSamples samples;

    /** When it was last seen alive. */
    volatile long aliveNs;

    private @Nullable List<String> blockedAt;
    private long blockedCpuNs;

    Followed(Thread thread, ThreadSamples samples, long nowNs) {
      id = thread.getId();
      this.thread = thread;
      this.samples = samples;
      aliveNs = nowNs;
    }
  }

  ThreadPoller(LongSupplier clock) {
    this.clock = clock;
    polledNs = clock.getAsLong();
  }

  /** What each thread does now stands for the time since the last look. */
  synchronized void poll(Collection<Followed> all) {
    long nowNs = clock.getAsLong();
    long ns = nowNs - polledNs;
    polledNs = nowNs;
    List<Followed> moved = new ArrayList<>();
    for (Followed one : all) {
      if (one.thread.isAlive()) {
        one.samples.addLifetime(Math.max(0, nowNs - one.aliveNs));
        one.aliveNs = nowNs;
        long cpuNs = cpuNs(one);
        if (one.blockedAt != null && cpuNs >= 0 && cpuNs == one.blockedCpuNs) {
          one.samples.addSeen(nowNs, one.blockedAt, true, ns);
        } else {
          one.blockedAt = null;
          one.blockedCpuNs = cpuNs;
          // Without frames, this does not pause the JVM.
          if (isOutsideJava(threads.getThreadInfo(one.id))) {
            moved.add(one);
          }
        }
      }
    }
    if (!moved.isEmpty()) {
      takeStacks(moved, nowNs, ns);
    }
  }

  private void takeStacks(List<Followed> moved, long nowNs, long ns) {
    ThreadInfo[] infos =
        threads.getThreadInfo(
            moved.stream().mapToLong(one -> one.id).toArray(), FrameLabels.MAX_DEPTH);
    for (int i = 0; i < infos.length; i++) {
      Followed one = moved.get(i);
      ThreadInfo info = infos[i];
      if (isOutsideJava(info)) {
        List<String> stack = FrameLabels.of(info.getStackTrace());
        // To the JVM, a thread in a read is as runnable as one in a native computation.
        boolean still = cpuNs(one) == one.blockedCpuNs;
        boolean blocked = still || info.getThreadState() != Thread.State.RUNNABLE;
        one.blockedAt = still ? stack : null;
        one.samples.addSeen(nowNs, stack, blocked, ns);
      }
    }
  }

  /** Negative if unknown. */
  private long cpuNs(Followed one) {
    return threads.isThreadCpuTimeSupported() ? threads.getThreadCpuTime(one.id) : -1;
  }

  private static boolean isOutsideJava(@Nullable ThreadInfo info) {
    return info != null && (info.isInNative() || info.getThreadState() != Thread.State.RUNNABLE);
  }
}
