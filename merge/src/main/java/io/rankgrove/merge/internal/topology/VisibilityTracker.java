package io.rankgrove.merge.internal.topology;

import io.rankgrove.model.Outcome;
import io.rankgrove.model.RejectReason;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/** Follows a task's records from being processed to being committed and readable. */
final class VisibilityTracker {
  private static final long CHECK_EVERY_MS = 20;
  private static final String ONLY_ENTRY = "";

  private record Pending(
      long offset, Outcome outcome, @Nullable RejectReason reason, long arrivalMs) {}

  private final ProcessingContext context;
  private final OwnedPartition partition;
  private final MergeListener listener;
  private final Deque<Pending> pending = new ArrayDeque<>();
  private final JobScheduler checks;

  VisibilityTracker(ProcessingContext context, OwnedPartition partition, MergeListener listener) {
    this.context = context;
    this.partition = partition;
    this.listener = listener;
    checks = new JobScheduler(context, unused -> reportCommitted());
  }

  /** Makes queries wait for this record, whose sender will be told that it can be read. */
  void promise(long offset) {
    partition.promise(offset);
  }

  /** Tells the listener once the record is committed, so that an aborted one is not counted. */
  void report(long offset, Outcome outcome, @Nullable RejectReason reason, long arrivalMs) {
    pending.add(new Pending(offset, outcome, reason, arrivalMs));
    checkSoon();
  }

  void close() {
    reportCommitted();
    partition.giveUp();
  }

  private void reportCommitted() {
    long committed = pending.isEmpty() ? -1 : partition.committedOffset();
    long nowMs = System.currentTimeMillis();
    while (!pending.isEmpty() && pending.getFirst().offset <= committed) {
      Pending record = pending.removeFirst();
      listener.committed(
          record.outcome, record.reason, Duration.ofMillis(Math.max(0, nowMs - record.arrivalMs)));
    }
    if (!pending.isEmpty()) {
      checkSoon();
    }
  }

  private void checkSoon() {
    checks.add(ONLY_ENTRY, context.currentSystemTimeMs() + CHECK_EVERY_MS);
  }
}
