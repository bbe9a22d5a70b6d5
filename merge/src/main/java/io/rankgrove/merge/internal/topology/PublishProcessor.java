package io.rankgrove.merge.internal.topology;

import static java.util.Objects.requireNonNull;

import io.rankgrove.merge.internal.publish.TreeStore;
import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.merge.internal.topology.RecordForwarder.Sink;
import io.rankgrove.schemas.internal.Chunk;
import io.rankgrove.schemas.internal.Receipt;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** The second stage: keeps the partitions' partials of each job and publishes its merged tree. */
final class PublishProcessor implements Processor<byte[], byte[], byte[], byte[]> {
  private final TopologySettings settings;
  private @Nullable Task task;

  PublishProcessor(TopologySettings settings) {
    this.settings = settings;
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
      task.timers.close();
      task.jobs.values().forEach(TreePublisher::cancel);
      task.alerts.close();
      task.reclaimer.close();
      task = null;
    }
  }

  private final class Task {
    final TaskTimers timers;
    final RecordForwarder forwarder;
    final TreeStore trees;
    final JobScheduler steps;
    final DiskReclaimer reclaimer;
    final AlertPublisher alerts;
    final Optional<PathPublisher> paths;
    final Map<String, TreePublisher> jobs = new HashMap<>();

    Task(ProcessorContext<byte[], byte[]> context) {
      timers = new TaskTimers(context);
      forwarder = new RecordForwarder(context, new CommitRequests(context, timers));
      CommitHookStore store = context.getStateStore(MergeTopology.TREES);
      store.attach(context, new CommitHookStore.Hooks() {});
      TaskStore entries = new TaskStore(store.wrapped());
      trees = new TreeStore(entries);
      steps = timers.perJob(job -> requireNonNull(jobs.get(job)).step());
      reclaimer = new DiskReclaimer(timers, store, this::deleteAgain);
      alerts = new AlertPublisher(settings.watcher(), trees, forwarder, timers);
      paths =
          settings.pathsTopicId().stream()
              .mapToObj(
                  id ->
                      new PathPublisher(
                          id, entries, forwarder, timers, trees::hasPartials, this::pathsDone))
              .findAny();
      trees.forEachHead((job, head) -> publisherOf(job).resume(head));
    }

    /** The key's number is the first stage's partition. A tombstone says that it has deleted. */
    void process(Record<byte[], byte[]> record) {
      Chunk.Key key = Chunk.Key.decode(record.key());
      String job = key.job();
      forwarder.commits().inTime(false);
      if (record.value() != null) {
        Chunk chunk = Chunk.decode(record.value());
        trees.saveChunk(key.number(), chunk);
        publisherOf(job).received(key.number(), chunk.index() == chunk.count() - 1);
        return;
      }
      trees.removePartial(job, key.number());
      // For each partition, since the others may have the job's next life by the time of the last.
      alerts.deleted(job);
      if (trees.hasPartials(job)) {
        publisherOf(job).lost(key.number());
      } else {
        Optional.ofNullable(jobs.remove(job)).ifPresent(TreePublisher::delete);
        paths.ifPresent(publisher -> publisher.delete(job));
        reclaimer.deleted(job);
      }
      forwarder.answer(record, Sink.DELETION_RECEIPTS, Receipt.of(Receipt.Kind.DONE));
    }

    void deleteAgain(String job) {
      if (!trees.hasPartials(job)) {
        trees.removeHead(job);
        // Not the first chunk, whose tombstone would announce the deletion a second time.
        forwarder.send(Sink.MERGED, new Chunk.Key(job, 1).encode(), null);
        paths.ifPresent(publisher -> publisher.deleteAgain(job));
      }
    }

    void pathsDone(String job) {
      Optional.ofNullable(jobs.get(job)).ifPresent(TreePublisher::catchUpPaths);
    }

    TreePublisher publisherOf(String job) {
      return jobs.computeIfAbsent(
          job,
          unused ->
              new TreePublisher(
                  job, settings, trees, forwarder, steps, alerts, paths.orElse(null)));
    }
  }
}
