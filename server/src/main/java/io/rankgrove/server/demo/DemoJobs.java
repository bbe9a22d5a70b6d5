package io.rankgrove.server.demo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.rankgrove.client.FragmentSink;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** The simulated jobs of {@code serve --demo}: one that runs on, and some that have finished. */
public final class DemoJobs {
  public static final String LIVE = "demo-live";
  public static final int SLOW_RANK = 21;

  private static final int LIVE_RANKS = 48;
  private static final int COMPARED_RANKS = 16;
  private static final List<Integer> SCALES = List.of(4, 8, 16, 32, 64);

  /** The live job has run this long at the start, so that it has a history. */
  private static final long HEAD_START_NS = MINUTES.toNanos(2);

  /** After a longer pause, as of a laptop that slept, the job does not catch up. */
  private static final long MAX_LAG_NS = MINUTES.toNanos(5);

  /** About as long as the finest window of a history. */
  private static final int STEPS_PER_PAST_FRAGMENT = 3;

  private final FragmentSink sink;
  private final SimulatedJob live;

  private DemoJobs(FragmentSink sink) {
    this.sink = sink;
    live =
        new SimulatedJob(
            LIVE, new BlastWave(LIVE_RANKS, SLOW_RANK, false), nowNs() - HEAD_START_NS);
  }

  /** Sends the finished jobs and the past of the live one, and returns once they are stored. */
  public static DemoJobs send(FragmentSink sink) {
    DemoJobs jobs = new DemoJobs(sink);
    jobs.sendFinished("demo-before", COMPARED_RANKS, false);
    jobs.sendFinished("demo-after", COMPARED_RANKS, true);
    SCALES.forEach(ranks -> jobs.sendFinished("demo-scale-%02d".formatted(ranks), ranks, false));
    long pastEndsNs = jobs.live.nowNs() + HEAD_START_NS * 9 / 10;
    while (jobs.live.nowNs() < pastEndsNs) {
      jobs.live.runSteps(STEPS_PER_PAST_FRAGMENT);
      jobs.live.send(sink, false).join();
    }
    return jobs;
  }

  /** Sends each step of the live job when it is over, until told to stop. */
  public void runUntil(CompletableFuture<?> stop) {
    while (!stop.isDone()) {
      if (nowNs() - live.nowNs() > MAX_LAG_NS) {
        live.skipTo(nowNs());
      }
      live.runSteps(1);
      Executor whenOver = CompletableFuture.delayedExecutor(live.nowNs() - nowNs(), NANOSECONDS);
      CompletableFuture.anyOf(stop, CompletableFuture.runAsync(() -> {}, whenOver)).join();
      if (!stop.isDone()) {
        CompletableFuture.anyOf(stop, live.send(sink, false)).join();
      }
    }
  }

  private void sendFinished(String name, int ranks, boolean revised) {
    SimulatedJob job =
        new SimulatedJob(
            name, new BlastWave(ranks, BlastWave.NO_RANK, revised), nowNs() - HEAD_START_NS);
    for (int half = 0; half < 2; half++) {
      job.runSteps(BlastWave.STEPS_PER_CHECKPOINT / 2);
      job.send(sink, half == 1).join();
    }
  }

  private static long nowNs() {
    return MILLISECONDS.toNanos(System.currentTimeMillis());
  }
}
