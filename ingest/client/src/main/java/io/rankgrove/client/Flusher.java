package io.rankgrove.client;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * A recorder's background thread, which sends its data. A thread has at most one fragment under
 * way; what it does meanwhile stays in its timers and goes into the next.
 */
final class Flusher {
  private static final System.Logger LOG = System.getLogger(Recorder.class.getName());

  final UnsentRecords outbox;
  final Thread thread = new Thread(this::run, "rankgrove-recorder");

  private final ThreadTrees trees;
  private final Fragment template;
  private final LongSupplier clock;
  private final long clockToEpochNs;
  private final Duration interval;
  private final List<ThreadDeltas> deltas = new ArrayList<>();
  private final CountDownLatch closing = new CountDownLatch(1);
  private boolean warnedOfOverflow;

  /** The template is an empty fragment whose span starts now. */
  Flusher(
      ThreadTrees trees,
      Fragment template,
      LongSupplier clock,
      Duration interval,
      FragmentSink sink) {
    this.trees = trees;
    this.template = template;
    this.clock = clock;
    this.interval = interval;
    clockToEpochNs = template.startNs() - clock.getAsLong();
    outbox = new UnsentRecords(sink);
  }

  /** Announces the rank at once, so that its job is known however soon the process dies. */
  synchronized void start() {
    outbox.add(deltasOf(trees.all().get(0)).announcement());
    thread.setDaemon(true);
    thread.start();
  }

  /**
   * Takes the final readings, and returns the last fragment. The thread ends once all is stored.
   */
  synchronized Fragment finish() {
    collect(new BitSet());
    closing.countDown();
    return deltas.get(0).last(epochNs());
  }

  private void run() {
    try {
      outbox.send();
      while (!closing.await(TimeUnit.NANOSECONDS.convert(interval), TimeUnit.NANOSECONDS)) {
        outbox.settle();
        collect(outbox.waitingThreads());
        outbox.send();
      }
      outbox.drain();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void collect(BitSet skippedThreads) {
    if (closing.getCount() == 0) {
      return;
    }
    for (ThreadTree tree : trees.all()) {
      ThreadDeltas gains = deltasOf(tree);
      if (!skippedThreads.get(tree.number)) {
        gains.next(epochNs()).ifPresent(outbox::add);
        if (trees.keepRanges()) {
          gains.nextRanges(clockToEpochNs).ifPresent(outbox::add);
        }
      }
      if (tree.overflowed() && !warnedOfOverflow) {
        warnedOfOverflow = true;
        LOG.log(
            System.Logger.Level.WARNING,
            "Rankgrove records at most {0} call paths and {1} levels a thread; the time of further"
                + " regions counts for the enclosing one. Keep counters out of labels.",
            ThreadTree.MAX_PATHS,
            Limit.DEPTH.defaultValue());
      }
    }
  }

  private ThreadDeltas deltasOf(ThreadTree tree) {
    if (tree.number == deltas.size()) {
      deltas.add(new ThreadDeltas(tree, template, clock));
    }
    return deltas.get(tree.number);
  }

  private long epochNs() {
    return clock.getAsLong() + clockToEpochNs;
  }
}
