package io.rankgrove.client.internal.sampling;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.rankgrove.client.internal.jvm.Daemons;
import io.rankgrove.client.internal.jvm.RecorderLog;
import io.rankgrove.client.internal.sampling.ThreadPoller.Followed;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import jdk.jfr.FlightRecorder;
import jdk.jfr.consumer.RecordedThread;
import org.jspecify.annotations.Nullable;

/** Samples the program's threads for one recorder. Thread-safe. */
public final class JvmSampler {
  /** How many levels frames can add below a region, with the root and the leaf. */
  public static final int MOST_LEVELS = FrameLabels.MAX_DEPTH + 3;

  /** JFR's shortest period is a millisecond. */
  private static final int MOST_PER_SECOND = 1000;

  private static final int MOST_FRAMES = 100_000;

  /** Further threads share one tree, unless they record regions. */
  private static final int MOST_THREADS_FOUND = 256;

  private static final int MOST_THREADS_FOLLOWED = 4096;
  private static final long SEARCH_EVERY_NS = 100_000_000;

  /** The samples of a thread that has ended are still to come. */
  private static final long KEEP_ENDED_NS = 5_000_000_000L;

  /** Looking at threads slows down until it takes no more than this part of the time. */
  private static final int REST_PER_WORK = 50;

  private static final Set<String> JVM_GROUPS = Set.of("system", "InnocuousThreadGroup");

  /** Of several recorders at once, only one gets the JVM's samples. */
  private static final AtomicBoolean TAKEN = new AtomicBoolean();

  private static volatile boolean anyHasStopped;

  private final long periodNs;
  private final LongSupplier clock;
  private final long startNs;
  private final AtomicInteger room = new AtomicInteger(MOST_FRAMES);
  private final Map<Long, Followed> followed = new ConcurrentHashMap<>();
  private volatile @Nullable Sources sources;
  private @Nullable ThreadSamples shared;

  /** Where the recorder keeps its threads. */
  public interface Trees {
    /** Gives a thread a tree, and then calls {@link #follow}. */
    void adopt(Thread thread);

    /** Makes a tree that belongs to no thread. */
    ThreadSamples addShared();
  }

  private record Sources(SampleStream stream, ThreadPoller poller) {}

  /**
   * @param sinceProcessStart whether {@code program} begins with the process, unless an earlier
   *     recorder has had that time
   */
  public JvmSampler(double perSecond, LongSupplier clock, boolean sinceProcessStart) {
    this.clock = clock;
    periodNs = (long) (1e9 / Math.max(1, Math.min(perSecond, MOST_PER_SECOND)));
    long uptimeMs =
        sinceProcessStart && !anyHasStopped ? ManagementFactory.getRuntimeMXBean().getUptime() : 0;
    startNs = clock.getAsLong() - MILLISECONDS.toNanos(uptimeMs);
  }

  /** Whether this JVM has what sampling needs. Nothing else here may be used without that. */
  public static boolean isPossible() {
    return ModuleLayer.boot().findModule("java.management").isPresent()
        && ModuleLayer.boot().findModule("jdk.jfr").isPresent()
        && FlightRecorder.isAvailable();
  }

  public ThreadSamples newThread(boolean main) {
    return new ThreadSamples(main, main ? startNs : clock.getAsLong(), room);
  }

  public void follow(Thread thread, ThreadSamples samples) {
    if (followed.size() < MOST_THREADS_FOLLOWED) {
      followed.put(thread.getId(), new Followed(thread, samples, clock.getAsLong()));
    }
  }

  /** A failure is a warning, and the time then stays in the regions. */
  public void start(Trees trees, ThreadSamples main) {
    if (TAKEN.compareAndSet(false, true)) {
      try {
        SampleStream stream =
            new SampleStream(
                periodNs, clock, (thread, timeNs, stack) -> add(trees, thread, timeNs, stack));
        Sources started = new Sources(stream, new ThreadPoller(clock));
        sources = started;
        Daemons.start(() -> run(started, trees), "rankgrove-sampler");
        main.beginSampling(clock.getAsLong());
      } catch (IOException | RuntimeException | InternalError e) {
        TAKEN.set(false);
        RecorderLog.warn("Rankgrove takes no samples: " + e.getMessage());
      }
    }
  }

  /** Brings the blocked time up to now, for a flush that is about to read the regions. */
  public void poll() {
    Sources own = sources;
    if (own != null) {
      own.poller.poll(followed.values());
    }
  }

  /** Waits, for about a second, until the samples up to now have come. */
  public void awaitSamples() {
    Sources own = sources;
    if (own != null) {
      own.stream.await(own.stream.mark());
    }
  }

  /** Delivers the last samples first. */
  public synchronized void stop() {
    Sources own = sources;
    if (own != null) {
      poll();
      sources = null;
      own.stream.stop();
      anyHasStopped = true;
      TAKEN.set(false);
    }
  }

  private void run(Sources own, Trees trees) {
    long searchNs = System.nanoTime();
    while (sources != null) {
      long beforeNs = System.nanoTime();
      if (beforeNs - searchNs >= 0) {
        searchNs = beforeNs + SEARCH_EVERY_NS;
        own.stream.mark();
        findThreads(trees);
        stopIfDiskIsFull();
      }
      poll();
      long restNs = Math.min(SEARCH_EVERY_NS, REST_PER_WORK * (System.nanoTime() - beforeNs));
      LockSupport.parkNanos(Math.max(periodNs, restNs));
      // A program may interrupt every thread, and parking would then spin.
      Thread.interrupted();
    }
  }

  private void stopIfDiskIsFull() {
    try {
      SampleStream.checkRoom();
    } catch (IOException e) {
      stop();
      RecorderLog.warn("Rankgrove takes no more samples: " + e.getMessage());
    }
  }

  private void findThreads(Trees trees) {
    long nowNs = clock.getAsLong();
    followed.values().removeIf(one -> !one.thread.isAlive() && nowNs - one.aliveNs > KEEP_ENDED_NS);
    long alive = followed.values().stream().filter(one -> one.thread.isAlive()).count();
    ThreadGroup all = Thread.currentThread().getThreadGroup();
    while (all.getParent() != null) {
      all = all.getParent();
    }
    Thread[] threads = new Thread[all.activeCount() + 8];
    for (int i = 0, count = all.enumerate(threads); i < count && alive < MOST_THREADS_FOUND; i++) {
      ThreadGroup group = threads[i].getThreadGroup();
      if (group != null
          && !followed.containsKey(threads[i].getId())
          && isOfProgram(threads[i].getName(), group.getName())) {
        trees.adopt(threads[i]);
        alive++;
      }
    }
  }

  /** On the stream's thread. Virtual threads, and those too short to be found, share a tree. */
  private void add(Trees trees, RecordedThread thread, long timeNs, List<String> stack) {
    Followed known = followed.get(thread.getJavaThreadId());
    if (known != null) {
      known.samples.addRunning(timeNs, stack);
    } else if (isOfProgram(
        thread.getJavaName(),
        thread.getThreadGroup() == null ? "" : thread.getThreadGroup().getName())) {
      if (shared == null) {
        shared = trees.addShared();
      }
      shared.addUnfollowed(stack, clock.getAsLong(), periodNs);
    }
  }

  private static boolean isOfProgram(@Nullable String thread, @Nullable String group) {
    String name = String.valueOf(thread);
    return !JVM_GROUPS.contains(String.valueOf(group))
        && !name.startsWith("rankgrove-")
        && !name.startsWith("JFR ")
        && !name.equals("DestroyJavaVM");
  }
}
