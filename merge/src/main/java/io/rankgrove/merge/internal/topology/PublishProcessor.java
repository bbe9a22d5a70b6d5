package io.rankgrove.merge.internal.topology;

import static java.util.Objects.requireNonNull;

import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.merge.internal.topology.RecordForwarder.Sink;
import io.rankgrove.merge.internal.topology.TreeStore.Head;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.merge.Backlog;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.internal.Chunk;
import io.rankgrove.schemas.internal.MergedTreeCodec;
import io.rankgrove.schemas.internal.Receipt;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** The second stage: adds up the partitions' partials of each job and publishes its merged tree. */
final class PublishProcessor implements Processor<byte[], byte[], byte[], byte[]> {
  /** Behind a backlog, a job that is about to stall may stay so for long. */
  private static final long RECHECK_MS = 2_000;

  private final Duration stallAfter;
  private final Supplier<Backlog> backlog;
  private @Nullable Task task;

  PublishProcessor(Duration stallAfter, Supplier<Backlog> backlog) {
    this.backlog = backlog;
    this.stallAfter = stallAfter;
  }

  @Override
  public void init(ProcessorContext<byte[], byte[]> context) {
    task = new Task(context);
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    requireNonNull(task).process(record);
  }

  @Override
  public void close() {
    if (task != null) {
      task.reclaimer.close();
      task = null;
    }
  }

  private final class Task {
    final ProcessorContext<byte[], byte[]> context;
    final RecordForwarder forwarder;
    final TreeStore trees;
    final PublishSchedule pacing = new PublishSchedule();
    final JobScheduler publications;
    final DiskReclaimer reclaimer;

    Task(ProcessorContext<byte[], byte[]> context) {
      this.context = context;
      forwarder = new RecordForwarder(context, new CommitRequests(context));
      trees = new TreeStore(new TaskStore(context.getStateStore(MergeTopology.TREES)));
      publications = new JobScheduler(context, this::publishIfWhole);
      reclaimer =
          new DiskReclaimer(context, context.getStateStore(MergeTopology.TREES), this::deleteAgain);
      trees.forEachHead((job, head) -> publications.add(job, head.dueMs()));
    }

    /** The key's number is the first stage's partition. A tombstone says that it has deleted. */
    void process(Record<byte[], byte[]> record) {
      Chunk.Key key = Chunk.Key.decode(record.key());
      String job = key.job();
      if (record.value() != null) {
        trees.saveChunk(key.number(), Chunk.decode(record.value()));
        changed(job);
        return;
      }
      trees.removePartial(job, key.number());
      if (trees.hasPartials(job)) {
        changed(job);
      } else {
        tombstone(job, 0, trees.head(job).chunks());
        trees.removeHead(job);
        publications.remove(job);
        pacing.forget(job);
        reclaimer.deleted(job);
      }
      forwarder.answer(record, Sink.DELETION_RECEIPTS, Receipt.of(Receipt.Kind.DONE));
    }

    void deleteAgain(String job) {
      if (!trees.hasPartials(job)) {
        trees.removeHead(job);
        // Not the first chunk, whose tombstone would announce the deletion a second time.
        tombstone(job, 1, 2);
      }
    }

    void changed(String job) {
      schedule(job, trees.head(job).dueAt(pacing.changed(job, context.currentSystemTimeMs())));
    }

    void publishIfWhole(String job) {
      long nowMs = context.currentSystemTimeMs();
      pacing.publish(
          job,
          nowMs,
          () ->
              trees
                  .sum(job)
                  .ifPresentOrElse(
                      sum -> publish(job, sum, nowMs),
                      // The chunk that is missing will make the job due again.
                      () -> trees.saveHead(job, trees.head(job).dueAt(TreeStore.NEVER))));
    }

    void publish(String job, Partial sum, long nowMs) {
      Head last = trees.head(job);
      // The clock keeps versions rising across a deletion, which forgets the last one.
      long version = Math.max(last.version() + 1, nowMs);
      JobStatus status = sum.progress().status(job, nowMs, backlog.get(), stallAfter);
      MergedTree tree = MergedTreeMaker.make(status, sum.summary(), version, nowMs);
      List<Chunk> chunks = Chunk.split(job, version, MergedTreeCodec.encode(tree));
      chunks.forEach(
          chunk ->
              forwarder.send(
                  Sink.MERGED, new Chunk.Key(job, chunk.index()).encode(), chunk.encode()));
      tombstone(job, chunks.size(), last.chunks());
      schedule(job, new Head(version, chunks.size(), nextChangeMs(status, nowMs)));
    }

    /** When the job's state may change without a new fragment. */
    long nextChangeMs(JobStatus status, long nowMs) {
      if (status.state() != JobState.RUNNING) {
        return TreeStore.NEVER;
      }
      long unmergedMs = status.updatedMs() + status.ageMs() - status.mergedUntilMs();
      long stallsMs = status.updatedMs() + stallAfter.toMillis() + unmergedMs;
      return unmergedMs > 0 ? Math.max(stallsMs, nowMs + RECHECK_MS) : stallsMs;
    }

    void tombstone(String job, int fromIndex, int toIndex) {
      for (int index = fromIndex; index < toIndex; index++) {
        forwarder.send(Sink.MERGED, new Chunk.Key(job, index).encode(), null);
      }
    }

    void schedule(String job, Head head) {
      trees.saveHead(job, head);
      publications.move(job, head.dueMs());
    }
  }
}
