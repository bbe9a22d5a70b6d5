package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.paths.PathMirror;
import io.rankgrove.merge.internal.publish.PathBlocks;
import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.merge.internal.topology.RecordForwarder.Sink;
import io.rankgrove.schemas.internal.paths.PathRecord;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Runs a task's {@link PathMirror} for a bounded share of the time of the thread, which merges. */
final class PathPublisher {
  private static final long STEP_NS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final ThreadLocal<TimeShare> SHARES = ThreadLocal.withInitial(TimeShare::new);

  private final PathMirror mirror;
  private final RecordForwarder forwarder;
  private final TaskTimers timers;
  private final TaskTimers.Alarm next;
  private final Consumer<String> onDone;
  private long restUntilMs;

  /**
   * @param onDone hears of each job for which it has nothing more to do
   */
  PathPublisher(
      long topicId,
      TaskStore store,
      RecordForwarder forwarder,
      TaskTimers timers,
      Predicate<String> jobExists,
      Consumer<String> onDone) {
    this.forwarder = forwarder;
    this.timers = timers;
    this.onDone = onDone;
    next = timers.alarm(this::step);
    mirror =
        new PathMirror(
            store,
            new PathMirror.Topic(topicId, (key, value) -> forwarder.send(Sink.PATHS, key, value)),
            jobExists);
    wake();
  }

  boolean lacks(String job, long version) {
    return mirror.lacks(job, version);
  }

  Optional<PathMirror.Copy> copy(String job, long version, PathBlocks tree) {
    return mirror.copy(job, version, tree);
  }

  /** Returns whether all is stored. The time that it takes is made up for by a longer rest. */
  boolean storeSome(PathMirror.Copy copy) {
    long startNs = System.nanoTime();
    boolean isStored = copy.storeSome();
    restAfterWorkSince(startNs);
    return isStored;
  }

  void send(PathMirror.Copy stored) {
    stored.send();
    wake();
  }

  void delete(String job) {
    mirror.delete(job);
    wake();
  }

  /** A tombstone for a key that no record has; see {@link DiskReclaimer}. */
  void deleteAgain(String job) {
    forwarder.send(Sink.PATHS, PathRecord.key(job, "0/"), null);
  }

  private void wake() {
    if (!mirror.isIdle()) {
      next.ringBy(Math.max(timers.nowMs(), restUntilMs));
    }
  }

  private void step() {
    long startNs = System.nanoTime();
    while (!mirror.isIdle() && System.nanoTime() - startNs < STEP_NS) {
      mirror.advance().ifPresent(onDone);
    }
    restAfterWorkSince(startNs);
    wake();
  }

  private void restAfterWorkSince(long startNs) {
    long restNs = SHARES.get().restNsAfter(startNs, System.nanoTime());
    restUntilMs = System.currentTimeMillis() + TimeUnit.NANOSECONDS.toMillis(restNs);
  }
}
