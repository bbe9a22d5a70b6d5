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
 * A recorder's background thread, the only one that touches the sink. A thread has at most one
 * fragment under way; what it does meanwhile stays in its timers and goes into the next.
 */
final class Flusher {
  private static final System.Logger LOG = System.getLogger(Recorder.class.getName());

  private final ThreadTrees trees;
  private final Fragment template;
  private final LongSupplier clock;
  private final long clockToEpochNs;
  private final Duration interval;
  private final UnsentRecords outbox;
  private final List<ThreadDeltas> deltas = new ArrayList<>();
  private final CountDownLatch closing = new CountDownLatch(1);
  private final Thread thread = new Thread(this::run, "rankgrove-recorder");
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

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  /** Takes the final readings, once, and waits for them to be stored. */
  void finish(Duration timeout) {
    synchronized (this) {
      collect(new BitSet());
      closing.countDown();
    }
    // A job that is being cancelled still wants its profile.
    boolean interrupted = Thread.interrupted();
    try {
      TimeUnit.NANOSECONDS.timedJoin(thread, TimeUnit.NANOSECONDS.convert(timeout));
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (thread.isAlive()) {
      thread.interrupt();
      LOG.log(
          System.Logger.Level.WARNING,
          "Rankgrove gave up sending the end of job '%s', rank %d, after %d ms; check the server"
              .formatted(template.job(), template.rank(), timeout.toMillis()));
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void run() {
    try {
      while (!closing.await(TimeUnit.NANOSECONDS.convert(interval), TimeUnit.NANOSECONDS)) {
        outbox.settle();
        collect(outbox.waitingThreads());
        outbox.send();
      }
      // The last fragment goes after all others are stored: a complete job lacks nothing.
      outbox.drain();
      outbox.add(deltas.get(0).last(epochNs()));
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
      if (tree.number == deltas.size()) {
        deltas.add(new ThreadDeltas(tree, template, clock));
      }
      if (!skippedThreads.get(tree.number)) {
        deltas.get(tree.number).next(epochNs()).ifPresent(outbox::add);
        if (trees.keepRanges()) {
          deltas.get(tree.number).nextRanges(clockToEpochNs).ifPresent(outbox::add);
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

  private long epochNs() {
    return clock.getAsLong() + clockToEpochNs;
  }
}
