package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.active.JobWriter;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.RejectReason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/**
 * Follows a task's records from being merged to being committed. Queries read ahead of the commit,
 * which is safe because a successor with as much memory merges the same records, and answers only
 * when it has got as far as this task can have shown.
 */
final class CommitTracker implements CommitHookStore.Hooks {
  /** How far ahead of the commit queries may read, which spares a successor a whole backlog. */
  private static final long MOST_AHEAD_BYTES = 256L << 20;

  /** Counted for each record besides its size, as small ones take time too. */
  private static final int RECORD_BYTES = 4_096;

  /** How long checkpoints may hold up the records. */
  private static final long SLICE_NS = Duration.ofMillis(20).toNanos();

  private static final long WHILE_BEHIND_MS = 200;
  private static final long WHILE_HOLDING_MEMORY_MS = 3_000;

  private record Merged(Outcome outcome, @Nullable RejectReason reason, long sinceArrivalMs) {}

  private final ProcessingContext context;
  private final TopologySettings settings;
  private final JobWriter jobs;
  private final OwnedPartition partition;
  private final TaskTimers.Alarm maintenance;
  private final List<Merged> uncommitted = new ArrayList<>();

  private ReplayReader.@Nullable Start start;
  private long lastOffset = -1;
  private long mergedBytes;
  private long committedBytes;

  CommitTracker(
      ProcessingContext context, TaskTimers timers, TopologySettings settings, JobWriter jobs) {
    this.context = context;
    this.settings = settings;
    this.jobs = jobs;
    partition = settings.partitions().own(context.taskId().partition(), jobs.reader());
    maintenance = timers.alarm(this::maintain);
    afterCommit();
  }

  /** Ends the recovery, with where the log stood when the task started. */
  void recovered(ReplayReader.Start found) {
    start = found;
    if (partition.neededFrom().isEmpty() && lastOffset < 0) {
      partition.setNeededFrom(found.committed());
    }
    updateReadable();
  }

  /** Comes before a record is merged, so that no query sees more than a successor waits for. */
  void starting(int bytes) {
    mergedBytes += bytes + RECORD_BYTES;
    if (mergedBytes - committedBytes > MOST_AHEAD_BYTES / 2) {
      context.commit();
    }
    if (mergedBytes - committedBytes > MOST_AHEAD_BYTES) {
      partition.setReadable(false);
    }
  }

  void merged(long offset) {
    lastOffset = offset;
    updateReadable();
    worked();
  }

  /** Tells the listener once the record is committed, so that an aborted one is not counted. */
  void report(Outcome outcome, @Nullable RejectReason reason, long arrivalMs) {
    uncommitted.add(new Merged(outcome, reason, System.currentTimeMillis() - arrivalMs));
  }

  /** Follows anything that may have left sums to write or memory to free. */
  void worked() {
    if (jobs.isBehind()) {
      partition.setBehind(true);
      maintenance.ringBy(context.currentSystemTimeMs() + WHILE_BEHIND_MS);
    } else if (jobs.holdsMemory()) {
      maintenance.ringBy(context.currentSystemTimeMs() + WHILE_HOLDING_MEMORY_MS);
    }
  }

  @Override
  public void beforeCommit() {
    jobs.flush();
  }

  @Override
  public void afterCommit() {
    OptionalLong pending = jobs.firstPending();
    if (pending.isPresent() || lastOffset >= 0) {
      partition.setNeededFrom(pending.orElse(lastOffset + 1));
    } else if (start != null) {
      partition.setNeededFrom(start.committed());
    }
    partition.setBehind(pending.isPresent());
    committedBytes = mergedBytes;
    updateReadable();
    for (Merged record : uncommitted) {
      Duration sinceArrival = Duration.ofMillis(Math.max(0, record.sinceArrivalMs));
      settings.listener().committed(record.outcome, record.reason, sinceArrival);
    }
    uncommitted.clear();
  }

  void close() {
    partition.giveUp();
  }

  private void updateReadable() {
    boolean caughtUp =
        start != null && (lastOffset >= start.lastRecord() || mergedBytes >= MOST_AHEAD_BYTES);
    partition.setReadable(caughtUp && mergedBytes - committedBytes <= MOST_AHEAD_BYTES);
  }

  private void maintain() {
    if (settings.partitions().isStopping()) {
      jobs.stopWritingBehind();
      context.commit();
    }
    long startNs = System.nanoTime();
    while (jobs.maintainByOneStep()) {
      if (System.nanoTime() - startNs > SLICE_NS) {
        maintenance.ringBy(context.currentSystemTimeMs());
        return;
      }
    }
    if (partition.isBehind() && !jobs.isBehind()) {
      // A stop and the topic's trimming wait for this.
      context.commit();
    }
    worked();
  }
}
