package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.publish.CpuBudget;
import io.rankgrove.merge.internal.publish.Lease;
import io.rankgrove.merge.internal.publish.PartialWriter;
import io.rankgrove.merge.internal.publish.PublishSchedule;
import io.rankgrove.merge.internal.publish.SummaryLane;
import io.rankgrove.merge.internal.store.OpenJobPart;
import io.rankgrove.merge.internal.store.SummarySource;
import io.rankgrove.merge.internal.store.SummarySource.Snapshot;
import io.rankgrove.merge.internal.topology.RecordForwarder.Sink;
import io.rankgrove.model.Counters;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.merge.PartitionCounters;
import io.rankgrove.model.internal.summary.MemoryAllowance;
import io.rankgrove.schemas.internal.Chunk;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.jspecify.annotations.Nullable;

/**
 * Sums up the changed jobs of one partition for the second stage. A job stays marked as unpublished
 * until its last chunk is sent, so a task that starts again sends it anew. Used by the task's
 * thread.
 */
final class PartialPublisher implements AutoCloseable {

  private final ProcessorContext<byte[], byte[]> context;
  private final RecordForwarder forwarder;
  private final SummarySource source;
  private final JobFailures failures;
  private final PublishSchedule schedule = new PublishSchedule();
  private final Map<String, Publication> pending = new HashMap<>();
  private final JobScheduler steps;

  /** The second stage takes a longer silence about a job for that of the job. */
  private final long longestWaitMs;

  private final Set<Publication> inLine = new HashSet<>();
  private final Set<CpuBudget> budgets = new HashSet<>();
  private final Queue<Publication> admitted = new ConcurrentLinkedQueue<>();
  private final TaskTimers.Alarm admissions;

  PartialPublisher(
      ProcessorContext<byte[], byte[]> context,
      TaskTimers timers,
      RecordForwarder forwarder,
      TopologySettings settings,
      SummarySource source) {
    this.context = context;
    this.forwarder = forwarder;
    this.source = source;
    failures = settings.failures();
    longestWaitMs = settings.stallAfter().toMillis() / 2;
    steps = timers.perJob(job -> failures.blame(placeOf(job), () -> step(job)));
    admissions = timers.alarm(this::admit);
  }

  void changed(String job) {
    Publication publication = pending.get(job);
    if (publication == null) {
      pending.put(job, new Publication(job));
      steps.add(job, schedule.dueMs(job, context.currentSystemTimeMs()));
    } else {
      publication.outdated = true;
    }
  }

  /** Drops what is under way. The caller tells the second stage. */
  void deleted(String job) {
    Publication publication = pending.remove(job);
    if (publication != null) {
      publication.release();
      inLine.remove(publication);
    }
    steps.remove(job);
    schedule.forget(job);
  }

  @Override
  public void close() {
    pending.values().forEach(Publication::release);
    pending.clear();
  }

  private void step(String job) {
    Publication publication = pending.get(job);
    if (publication == null || !publication.hasTurn()) {
      return;
    }
    if (!publication.advance()) {
      steps.add(job, context.currentSystemTimeMs() + ChunkSender.STEP_MS);
      return;
    }
    publication.release();
    pending.remove(job);
    if (publication.stamp.isPresent()) {
      failures.passed(placeOf(job));
    }
    schedule.published(job, context.currentSystemTimeMs());
    if (publication.outdated) {
      changed(job);
    }
  }

  private JobFailures.Place placeOf(String job) {
    return JobFailures.Place.inPublication(job, context.taskId().partition());
  }

  private void admit() {
    long nowMs = context.currentSystemTimeMs();
    budgets.forEach(budget -> budget.admit(nowMs));
    for (Publication next; (next = admitted.poll()) != null; ) {
      if (inLine.remove(next)) {
        steps.add(next.job, nowMs);
      }
    }
    if (!inLine.isEmpty()) {
      admissions.ringBy(nowMs + ChunkSender.STEP_MS);
    }
  }

  /** One job, from its first change until its partial is sent. */
  private final class Publication {
    final String job;

    /** Whether the job has changed since its snapshot. */
    boolean outdated;

    private boolean askedForTurn;

    private SummaryLane lane = SummaryLane.HEAVY;
    private @Nullable Lease<Deque<byte[]>> lease;
    private OptionalLong stamp = OptionalLong.empty();

    /** Set by the lane before anything else, so that a failure can still give the job's state. */
    private volatile @Nullable JobProgress progress;

    private @Nullable ChunkSender sender;

    Publication(String job) {
      this.job = job;
    }

    /** If not, the job is in line, and its next step comes with its turn. */
    boolean hasTurn() {
      if (askedForTurn) {
        return true;
      }
      askedForTurn = true;
      if (failures.repeatedAt(placeOf(job)) == null) {
        lane = SummaryLane.of(source.size(job));
      }
      long nowMs = context.currentSystemTimeMs();
      if (lane.budget().enter(job, nowMs, nowMs + longestWaitMs, () -> admitted.add(this))) {
        return true;
      }
      inLine.add(this);
      budgets.add(lane.budget());
      admissions.ringBy(nowMs + ChunkSender.STEP_MS);
      return false;
    }

    /** Goes as far as it can without waiting, and returns whether the partial is sent. */
    boolean advance() {
      Lease<Deque<byte[]>> held = lease == null ? lane.tryLease() : lease;
      lease = held;
      if (held == null || (sender == null && !summarize(held))) {
        return false;
      }
      return held.counted(this::send);
    }

    void release() {
      if (lease != null) {
        lease.close();
        lease = null;
      }
    }

    /** Returns whether there is something to send. */
    private boolean summarize(Lease<Deque<byte[]>> held) {
      Throwable repeated = failures.repeatedAt(placeOf(job));
      if (repeated != null) {
        outdated = false;
      } else if (!held.isStarted() && !start(held)) {
        release();
        return false;
      }
      Deque<byte[]> payloads =
          repeated == null ? held.result(this::afterFailure) : withoutPaths(repeated);
      if (payloads == null) {
        return false;
      }
      if (payloads.isEmpty()) {
        release();
        return false;
      }
      sender = new ChunkSender(job, context.currentSystemTimeMs(), payloads);
      return true;
    }

    private boolean start(Lease<Deque<byte[]>> held) {
      Snapshot snapshot = held.counted(() -> source.snapshot(job)).orElse(null);
      if (snapshot == null) {
        return false;
      }
      outdated = false;
      stamp = OptionalLong.of(snapshot.stamp());
      held.start(
          () -> {
            try (OpenJobPart part = snapshot.part()) {
              JobProgress known = part.progress();
              progress = known;
              return PartialWriter.summarize(known, part, held.memory());
            }
          });
      return true;
    }

    /** No payloads mean that it is worth trying again. */
    private Deque<byte[]> afterFailure(Throwable cause) {
      if (cause instanceof MemoryAllowance.ExceededException && !lane.equals(SummaryLane.HEAVY)) {
        lane = SummaryLane.HEAVY;
        return new ArrayDeque<>();
      }
      return cause instanceof NotReadyException ? new ArrayDeque<>() : withoutPaths(cause);
    }

    private Deque<byte[]> withoutPaths(Throwable cause) {
      // The job stays unpublished, so that a restart with a larger heap gives it its paths.
      stamp = OptionalLong.empty();
      JobProgress known = progress;
      if (known == null) {
        long nowMs = context.currentSystemTimeMs();
        PartitionCounters counts = new PartitionCounters(Counters.ZERO, nowMs, nowMs);
        known = new JobProgress(counts, 0, List.of(), Map.of(), Map.of());
      }
      return PartialWriter.withoutPaths(known, cause);
    }

    private boolean send() {
      byte[] key = new Chunk.Key(job, context.taskId().partition()).encode();
      if (sender == null
          || !sender.sendSome(chunk -> forwarder.send(Sink.PARTIALS, key, chunk.encode()))) {
        return false;
      }
      stamp.ifPresent(sent -> source.markPublished(job, sent));
      return true;
    }
  }
}
