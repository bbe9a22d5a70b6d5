package io.rankgrove.client;

import io.rankgrove.client.internal.jvm.RecorderLog;
import io.rankgrove.client.internal.sampling.JvmSampler;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * A recorder's background thread, which sends its data. A thread has at most one fragment under
 * way; what it does meanwhile stays in its timers and goes into the next.
 */
final class Flusher {
  /**
   * A flush that has waited long for samples still leaves the sink this much time before the next.
   */
  private static final long LEAST_PAUSE_NS = 100_000_000;

  final UnsentRecords outbox;
  final Thread thread = new Thread(this::run, "rankgrove-recorder");

  private final ThreadTrees trees;
  private final Fragment template;
  private final List<Long> firstSequences;
  private final LongSupplier clock;
  private final long clockToEpochNs;
  private final Duration interval;
  private final List<ThreadDeltas> deltas = new ArrayList<>();
  private final CountDownLatch closing = new CountDownLatch(1);
  private Duration silence = Duration.ZERO;
  private boolean hasSpoken;
  private boolean discarded;
  private boolean warnedOfOverflow;

  /**
   * The template is an empty fragment whose span starts now. Threads beyond the given sequences
   * count from 0.
   */
  Flusher(
      ThreadTrees trees,
      Fragment template,
      List<Long> firstSequences,
      LongSupplier clock,
      Duration interval,
      FragmentSink sink) {
    this.trees = trees;
    this.template = template;
    this.firstSequences = firstSequences;
    this.clock = clock;
    this.interval = interval;
    clockToEpochNs = template.startNs() - clock.getAsLong();
    outbox = new UnsentRecords(sink);
  }

  /**
   * Announces the rank, so that its job is known however soon the process dies.
   *
   * @param silence for how long to send nothing, unless the recorder is closed
   */
  synchronized void start(Duration silence) {
    this.silence = silence;
    outbox.add(deltasOf(trees.all().get(0)).announcement());
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * Takes the final readings, and returns the last fragment. The thread ends once all is stored.
   */
  Fragment finish() {
    stopSampling();
    synchronized (this) {
      collect(new BitSet());
      closing.countDown();
      return deltas.get(0).last(epochNs());
    }
  }

  /** Ends a recording of which nothing has been sent, and returns whether that was so. */
  boolean discardIfSilent() {
    synchronized (this) {
      if (hasSpoken) {
        return false;
      }
      discarded = true;
      closing.countDown();
    }
    stopSampling();
    return true;
  }

  /** By thread number. */
  synchronized List<Long> unusedSequences() {
    return deltas.stream().map(ThreadDeltas::unusedSequence).toList();
  }

  /** Without the lock, which a flush holds while it waits for samples. */
  private void stopSampling() {
    if (trees.sampler != null) {
      trees.sampler.stop();
    }
  }

  private void run() {
    try {
      if (!awaitFirstWord()) {
        return;
      }
      outbox.send();
      long intervalNs = TimeUnit.NANOSECONDS.convert(interval);
      for (long pauseNs = intervalNs; !closing.await(pauseNs, TimeUnit.NANOSECONDS); ) {
        outbox.settle();
        long waitedNs = collect(outbox.waitingThreads());
        pauseNs = Math.max(intervalNs - waitedNs, Math.min(intervalNs, LEAST_PAUSE_NS));
        outbox.send();
      }
      outbox.drain();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean awaitFirstWord() throws InterruptedException {
    var unused = closing.await(silence.toNanos(), TimeUnit.NANOSECONDS);
    synchronized (this) {
      hasSpoken = !discarded;
      return hasSpoken;
    }
  }

  /** Returns for how long it has waited for samples. */
  private synchronized long collect(BitSet skippedThreads) {
    if (closing.getCount() == 0) {
      return 0;
    }
    JvmSampler sampler = trees.sampler;
    if (sampler != null) {
      sampler.poll();
    }
    List<Supplier<Optional<Fragment>>> sampled = new ArrayList<>();
    for (ThreadTree tree : trees.all()) {
      ThreadDeltas gains = deltasOf(tree);
      if (!skippedThreads.get(tree.number)) {
        if (tree.samples == null) {
          gains.next(epochNs()).ifPresent(outbox::add);
        } else {
          sampled.add(gains.nextSampled(tree.samples, clockToEpochNs));
        }
        if (trees.keepRanges()) {
          gains.nextRanges(clockToEpochNs).ifPresent(outbox::add);
        }
      }
      if (tree.overflowed() && !warnedOfOverflow) {
        warnedOfOverflow = true;
        RecorderLog.warn(
            ("Rankgrove records at most %,d call paths and %,d levels a thread; the time of further"
                    + " regions counts for the enclosing one. Keep counters out of labels.")
                .formatted(ThreadTree.MAX_PATHS, Limit.DEPTH.defaultValue()));
      }
    }
    if (sampler == null || sampled.isEmpty()) {
      return 0;
    }
    long beforeNs = System.nanoTime();
    sampler.awaitSamples();
    sampled.forEach(delta -> delta.get().ifPresent(outbox::add));
    return System.nanoTime() - beforeNs;
  }

  private ThreadDeltas deltasOf(ThreadTree tree) {
    if (tree.number == deltas.size()) {
      long first = tree.number < firstSequences.size() ? firstSequences.get(tree.number) : 0;
      deltas.add(new ThreadDeltas(tree, template, clock, first));
    }
    return deltas.get(tree.number);
  }

  private long epochNs() {
    return clock.getAsLong() + clockToEpochNs;
  }
}
