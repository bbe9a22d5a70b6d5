package io.rankgrove.client.internal.sampling;

import io.rankgrove.model.Fragment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The samples of one thread number. A flush first cuts them at the moment when it reads the
 * regions, and divides the time once JFR has delivered all samples up to then. Thread-safe.
 */
public final class ThreadSamples {
  public final RegionLog log;

  private final boolean main;
  private final AtomicInteger room;
  private SampleBatch open = new SampleBatch();
  private @Nullable SampleBatch cut;
  private long cutNs;
  private long beganNs;
  private boolean wasOpen;

  /**
   * @param startNs when the thread's time begins
   * @param room how many more frames all threads together may have
   */
  ThreadSamples(boolean main, long startNs, AtomicInteger room) {
    this.main = main;
    this.room = room;
    cutNs = startNs;
    beganNs = startNs;
    log = new RegionLog(startNs);
  }

  /** Keeps the time before sampling began from being divided among the first samples. */
  synchronized void beginSampling(long nowNs) {
    log.outside.briefNs.addAndGet(nowNs - cutNs);
    beganNs = nowNs;
  }

  /** A sample of running Java code, which may come late. */
  synchronized void addRunning(long timeNs, List<String> stack) {
    SampledRegion region = log.regionAt(timeNs);
    if (region != null && timeNs - beganNs >= 0) {
      SampleBatch batch = cut != null && timeNs - cutNs <= 0 ? cut : open;
      SampleBatch.Tally tally = batch.at(frame(region, stack), timeNs);
      tally.shares++;
      tally.samples++;
    }
  }

  /** A look at a thread that is blocked or runs native code, which stands for this much time. */
  synchronized void addSeen(long timeNs, List<String> stack, boolean blocked, long ns) {
    SampledRegion region = log.regionAt(timeNs);
    if (region != null) {
      FrameNode frame = frame(region, stack);
      SampleBatch.Tally tally = open.at(blocked ? frame.blocked() : frame, timeNs);
      tally.seenNs += ns;
      tally.samples += blocked ? 0 : 1;
    }
  }

  /** A sample of one of many threads, whose lifetimes are unknown, so it stands for its period. */
  synchronized void addUnfollowed(List<String> stack, long nowNs, long periodNs) {
    addSeen(nowNs, stack, false, periodNs);
    addLifetime(periodNs);
  }

  /** The main thread's time needs no such count: it is the process's. */
  synchronized void addLifetime(long ns) {
    open.wallNs += ns;
  }

  /**
   * Ends an interval, whose regions have just been read.
   *
   * @return to be called once, before the next cut. It gives what fills a fragment, unless that
   *     would say nothing
   */
  public synchronized Supplier<Optional<UnaryOperator<Fragment.Builder>>> cut(
      RegionDelta exact, long nowNs) {
    SampleBatch batch = open;
    batch.wallNs = main ? nowNs - cutNs : batch.wallNs;
    open = new SampleBatch();
    cut = batch;
    cutNs = nowNs;
    Map<SampledRegion, Long> briefNs = new HashMap<>();
    briefNs.put(log.outside, log.outside.takeBriefNs());
    for (SampledRegion region : exact.regions()) {
      if (region != null) {
        briefNs.put(region, region.takeBriefNs());
      }
    }
    return () -> divide(exact, batch, briefNs);
  }

  private synchronized Optional<UnaryOperator<Fragment.Builder>> divide(
      RegionDelta exact, SampleBatch batch, Map<SampledRegion, Long> briefNs) {
    cut = null;
    SampledDelta delta = new SampledDelta(exact, batch, briefNs, log.outside, main);
    // One more fragment says that a thread which has ended is nowhere.
    boolean worthSending = wasOpen || !delta.isEmpty();
    wasOpen = delta.openNode() != Fragment.NOTHING_OPEN;
    return worthSending ? Optional.of(delta::fill) : Optional.empty();
  }

  private FrameNode frame(SampledRegion region, List<String> stack) {
    return region.top.descend(region.framesBelow(stack), room);
  }
}
