package io.rankgrove.server.alerts;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has each job of this instance looked at in its turn. Costly looks have a thread of their own, so
 * that a huge job delays no other. Thread-safe.
 */
final class Watcher implements AutoCloseable {

  private static final Logger LOG = LoggerFactory.getLogger(Watcher.class);

  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  private static final long TICK_MS = 250;

  /** A tick that comes this late shows that the process was paused, and took in nothing. */
  private static final long PAUSE_MS = 2_000;

  private static final long QUIET_REST_MS = 10_000;
  private static final double COSTLY_MS = 100;
  private static final int THREADS_FOR_CHEAP_LOOKS = 4;

  private final Map<String, Turn> turns = new ConcurrentHashMap<>();
  private final ScheduledExecutorService ticker =
      Executors.newSingleThreadScheduledExecutor(named("rankgrove-watcher"));
  private final ExecutorService cheap =
      Executors.newFixedThreadPool(THREADS_FOR_CHEAP_LOOKS, named("rankgrove-watcher-cheap"));
  private final ExecutorService costly =
      Executors.newSingleThreadExecutor(named("rankgrove-watcher-costly"));
  private final Counter cpuSeconds;
  private long lastTickMs = System.currentTimeMillis();

  /** As the latest look at any job has found it. */
  private volatile boolean mergerIsBehind;

  private final class Turn {
    final JobLookout lookout;
    Future<?> latestLook = CompletableFuture.completedFuture(null);
    volatile long lookedMs;

    /** The less of the last two, since one look now and then reads trees or loads classes. */
    volatile double costMs;

    private double lastCostMs;

    Turn(JobLookout lookout) {
      this.lookout = lookout;
    }

    void look() {
      long startNs = THREADS.getCurrentThreadCpuTime();
      try {
        lookout.look();
        mergerIsBehind = lookout.sawBacklog();
      } finally {
        double tookMs = (THREADS.getCurrentThreadCpuTime() - startNs) / 1e6;
        cpuSeconds.increment(tookMs / 1e3);
        costMs = Math.min(lastCostMs, tookMs);
        lastCostMs = tookMs;
        lookedMs = System.currentTimeMillis();
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A tick catches what it throws.
  Watcher(MeterRegistry registry) {
    cpuSeconds =
        Counter.builder("rankgrove.watcher.cpu.seconds")
            .description("CPU time of looking at jobs")
            .register(registry);
    Gauge.builder("rankgrove.watcher.jobs", turns::size)
        .description("Jobs that this instance watches")
        .register(registry);
    ticker.scheduleWithFixedDelay(this::tick, TICK_MS, TICK_MS, TimeUnit.MILLISECONDS);
  }

  void add(JobLookout lookout) {
    turns.put(lookout.job().name(), new Turn(lookout));
  }

  List<JobLookout> lookouts() {
    return turns.values().stream()
        .map(turn -> turn.lookout)
        .filter(it -> !it.job().isOver())
        .toList();
  }

  void refused(String job) {
    Turn turn = turns.get(job);
    if (turn != null) {
      turn.lookout.wasUnreachable();
    }
  }

  @Override
  public void close() {
    List.of(ticker, cheap, costly).forEach(ExecutorService::shutdownNow);
  }

  /** A scheduled task that throws is never run again. */
  private void tick() {
    try {
      startDueLooks();
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.debug("no look could be started", e);
    }
  }

  private void startDueLooks() {
    long nowMs = System.currentTimeMillis();
    turns.values().removeIf(turn -> turn.lookout.job().isOver());
    if (nowMs - lastTickMs > PAUSE_MS) {
      lookouts().forEach(JobLookout::wasUnreachable);
    }
    lastTickMs = nowMs;
    LookBudget budget =
        new LookBudget(
            turns.values().stream().mapToDouble(turn -> turn.costMs).toArray(), mergerIsBehind);
    for (Turn turn : turns.values()) {
      long restMs =
          Math.max(budget.restMs(turn.costMs), turn.lookout.isQuiet() ? QUIET_REST_MS : 0);
      if (turn.latestLook.isDone() && Math.abs(nowMs - turn.lookedMs) >= restMs) {
        turn.latestLook = (turn.costMs < COSTLY_MS ? cheap : costly).submit(turn::look);
      }
    }
  }

  private static ThreadFactory named(String name) {
    return task -> {
      Thread thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
