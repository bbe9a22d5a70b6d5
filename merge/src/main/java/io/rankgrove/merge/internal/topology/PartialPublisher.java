package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.store.OpenJobPart;
import io.rankgrove.merge.internal.store.SummarySource;
import io.rankgrove.merge.internal.store.SummarySource.Snapshot;
import io.rankgrove.merge.internal.topology.RecordForwarder.Sink;
import io.rankgrove.schemas.internal.Chunk;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.jspecify.annotations.Nullable;

/** Sums up the changed jobs of one partition for the second stage. Used by the task's thread. */
final class PartialPublisher implements AutoCloseable {
  private static final long RETRY_MS = 50;

  private final ProcessorContext<byte[], byte[]> context;
  private final RecordForwarder forwarder;
  private final SummarySource source;
  private final PublishSchedule pacing;
  private final JobScheduler summaries;

  PartialPublisher(
      ProcessorContext<byte[], byte[]> context,
      RecordForwarder forwarder,
      TopologySettings settings,
      SummarySource source) {
    this.context = context;
    this.forwarder = forwarder;
    this.source = source;
    pacing = new PublishSchedule(settings.stallAfter());
    summaries = new JobScheduler(context, this::summarize);
  }

  void changed(String job) {
    summaries.move(job, pacing.changed(job, context.currentSystemTimeMs()));
  }

  /** Drops what is under way. The caller tells the second stage. */
  void deleted(String job) {
    summaries.remove(job);
    pacing.forget(job);
  }

  @Override
  public void close() {}

  private void summarize(String job) {
    long nowMs = context.currentSystemTimeMs();
    Snapshot snapshot = snapshot(job);
    if (snapshot == null) {
      summaries.add(job, nowMs + RETRY_MS);
      return;
    }
    pacing.publish(
        job,
        nowMs,
        () -> {
          byte[] key = new Chunk.Key(job, context.taskId().partition()).encode();
          try (OpenJobPart part = snapshot.part()) {
            Chunk.split(job, nowMs, Partial.of(job, part).encode())
                .forEach(chunk -> forwarder.send(Sink.PARTIALS, key, chunk.encode()));
          }
        });
    source.markPublished(job, snapshot.stamp());
  }

  private @Nullable Snapshot snapshot(String job) {
    try {
      return source.snapshot(job).orElse(null);
    } catch (NotReadyException e) {
      return null;
    }
  }
}
