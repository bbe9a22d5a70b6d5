package io.rankgrove.merge.internal.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.rankgrove.merge.internal.active.JobWriter;
import io.rankgrove.merge.internal.publish.SummaryLane;
import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.merge.internal.topology.RecordForwarder.Sink;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.internal.files.FileEffect;
import io.rankgrove.model.internal.files.FileMerger;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.schemas.Rejection;
import io.rankgrove.schemas.internal.Chunk;
import io.rankgrove.schemas.internal.FileNoticeCodec;
import io.rankgrove.schemas.internal.FragmentDecoder;
import io.rankgrove.schemas.internal.FragmentEncoder;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.RangesCodec;
import io.rankgrove.schemas.internal.Receipt;
import io.rankgrove.schemas.internal.RecordAddress;
import io.rankgrove.schemas.internal.RecordKeys;
import io.rankgrove.schemas.internal.RecordType;
import io.rankgrove.schemas.internal.RecycledArrays;
import io.rankgrove.schemas.internal.Restoration;
import io.rankgrove.schemas.internal.push.PushClaim;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The first stage: applies the records of one partition of the fragments topic to its store. */
final class MergeProcessor implements Processor<byte[], byte[], byte[], byte[]> {
  private static final Logger LOG = LoggerFactory.getLogger(MergeProcessor.class);
  private static final int MAX_MESSAGE_LENGTH = 8192;

  private final TopologySettings settings;
  private final FragmentDecoder decoder;
  private @Nullable Task task;

  MergeProcessor(TopologySettings settings, FragmentDecoder decoder) {
    this.decoder = decoder;
    this.settings = settings;
  }

  /** Called anew after every rebalance or abort, so nothing on the heap outlives either. */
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
      task.recovery.close();
      task.summaries.close();
      task.tracker.close();
      task.jobs.close();
      task.reclaimer.close();
      task = null;
    }
  }

  private final class Task {
    final ProcessorContext<byte[], byte[]> context;
    final TaskTimers timers;
    final int partition;

    final RecordForwarder forwarder;
    final JobWriter jobs;

    final PartialPublisher summaries;
    final CommitTracker tracker;
    final Recovery recovery;
    final EditRelay edits;
    final DiskReclaimer reclaimer;

    Task(ProcessorContext<byte[], byte[]> context) {
      this.context = context;
      partition = context.taskId().partition();
      timers = new TaskTimers(context);
      forwarder = new RecordForwarder(context, new CommitRequests(context, timers));
      CommitHookStore store = context.getStateStore(MergeTopology.JOBS);
      jobs =
          new JobWriter(
              new TaskStore(store.wrapped()),
              settings.writing(),
              context::currentSystemTimeMs,
              () -> new NotReadyException("partition " + partition + " is moving or restarting"));
      tracker = new CommitTracker(context, timers, settings, jobs);
      store.attach(context, tracker);
      summaries = new PartialPublisher(context, timers, forwarder, settings, jobs.summaries());
      jobs.unpublished().forEach(summaries::changed);
      edits = new EditRelay(jobs.editor(), forwarder, summaries);
      reclaimer = new DiskReclaimer(timers, store, job -> jobs.rewrite());
      recovery =
          new Recovery(context, timers, settings, jobs.replay(), tracker, summaries::changed);
    }

    void process(Record<byte[], byte[]> record) {
      long offset = context.recordMetadata().orElseThrow().offset();
      byte[] bytes = Objects.requireNonNullElse(record.value(), new byte[0]);
      RecordAddress address =
          new RecordAddress(RecordType.FRAGMENT, JobWriter.NO_JOB, RecordAddress.NO_RANK);
      tracker.starting(bytes.length);
      try {
        address = RecordAddress.of(bytes);
        processOrSetAside(record, address, offset);
      } catch (InvalidFragmentException e) {
        reject(record, bytes, address, offset, e);
      }
      tracker.merged(offset);
      boolean isOfBacklog = settings.backlog().get().measuredMs() > 0;
      forwarder.commits().inTime(isOfBacklog);
      if (isOfBacklog) {
        SummaryLane.giveWayToBacklog(context.currentSystemTimeMs());
      }
    }

    void processOrSetAside(Record<byte[], byte[]> record, RecordAddress address, long offset) {
      if (address.type() == RecordType.JOB_DELETION) {
        delete(record, jobs.editor().sentAs(address.job()), offset);
        return;
      }
      if (address.type() == RecordType.JOB_EDIT) {
        String job = address.job();
        edits.process(record, job, () -> delete(record, job, offset));
        return;
      }
      jobs.editor().requireOpen(address.job());
      JobFailures.Place place = new JobFailures.Place(address.job(), partition, offset);
      String reason = settings.failures().reasonToSetAside(place);
      if (reason != null) {
        jobs.setAside(address.job(), reason);
        summaries.changed(address.job());
        throw RejectReason.LIMIT_EXCEEDED.because("%s", reason);
      }
      settings.failures().blame(place, () -> process(record, address, offset));
    }

    void process(Record<byte[], byte[]> record, RecordAddress address, long offset) {
      switch (address.type()) {
        case SOURCE_REVISION -> revise(record, address.job());
        case RESTORATION -> restore(record, address, offset);
        default -> merge(record, address, offset);
      }
    }

    void merge(Record<byte[], byte[]> record, RecordAddress address, long offset) {
      byte[] key = address.key();
      if (MergeTopology.partitionOf(key, settings.partitions().count()) != partition) {
        // Another client's partitioner, or no key. A rank must stay in one partition.
        forwarder.passOn(record, Sink.FRAGMENTS, key, record.value());
        return;
      }
      Outcome outcome;
      if (address.type() == RecordType.FRAGMENT) {
        Fragment fragment = decoder.decode(record.value(), RecycledArrays.ofThisThread());
        if (PushClaim.isIn(fragment)) {
          place(record, fragment);
          return;
        }
        outcome = jobs.merge(fragment, offset, record.timestamp());
      } else {
        outcome = apply(record.value(), address.type(), record.timestamp());
      }
      boolean applied = outcome == Outcome.APPLIED;
      if (applied && address.type() != RecordType.RANGES) {
        summaries.changed(address.job());
      }
      forwarder.answer(
          record,
          Sink.RECEIPTS,
          Receipt.of(applied ? Receipt.Kind.APPLIED : Receipt.Kind.REPEATED));
      tracker.report(outcome, null, record.timestamp());
    }

    /** A push goes through the topic again under its rank, and is counted and answered then. */
    void place(Record<byte[], byte[]> record, Fragment pushed) {
      List<Fragment> placed = jobs.place(pushed, record.timestamp());
      for (int i = 0; i < placed.size(); i++) {
        byte[] key = RecordKeys.of(pushed.job(), placed.get(i).rank());
        byte[] value = FragmentEncoder.encode(placed.get(i));
        if (i < placed.size() - 1) {
          forwarder.send(Sink.FRAGMENTS, key, value);
        } else {
          forwarder.passOn(record, Sink.FRAGMENTS, key, value);
        }
      }
    }

    Outcome apply(byte[] record, RecordType type, long arrivalMs) {
      if (type == RecordType.RESTORATION) {
        Restoration restoration = Restoration.decode(record);
        return jobs.restore(restoration, restoration.decodePiece(decoder), arrivalMs);
      }
      return jobs.merge(RangesCodec.decode(record), arrivalMs);
    }

    void restore(Record<byte[], byte[]> record, RecordAddress address, long offset) {
      if (address.isForEveryPartition()) {
        jobs.requireRoomFor(Restoration.decode(record.value()));
        forwarder.answer(record, Sink.RECEIPTS, Receipt.of(Receipt.Kind.DONE));
      } else {
        merge(record, address, offset);
      }
    }

    void revise(Record<byte[], byte[]> record, String job) {
      InputRecords.Revision revision = InputRecords.Revision.decode(record.value());
      FileNotice notice = FileNoticeCodec.decode(revision).orElse(null);
      FileEffect effect = jobs.revise(job, files -> revise(files, job, revision, notice));
      if (effect.changed()) {
        summaries.changed(job);
      }
      Receipt.Kind kind = effect.replaced() ? Receipt.Kind.REPLACED : Receipt.Kind.DONE;
      forwarder.answer(
          record, Sink.RECEIPTS, Receipt.of(effect.outdated() ? Receipt.Kind.OUTDATED : kind));
    }

    FileEffect revise(
        FileMerger files, String job, InputRecords.Revision revision, @Nullable FileNotice notice) {
      if (notice instanceof FileNotice.Version version) {
        return files.add(version, rank -> holds(job, rank));
      }
      if (notice instanceof FileNotice.NamedUpload upload) {
        return files.add(upload);
      }
      if (notice instanceof FileNotice.KeyUse use) {
        // One partition decides, as two might see rival requests in different orders.
        return new FileEffect(false, false, holds(job, 0) && !files.add(use));
      }
      if (notice instanceof FileNotice.KeyRelease release) {
        files.add(release);
        return FileEffect.NONE;
      }
      return files.revise(revision.source(), revision.sequence());
    }

    boolean holds(String job, int rank) {
      return MergeTopology.partitionOf(RecordKeys.of(job, rank), settings.partitions().count())
          == partition;
    }

    /** The second stage gives the receipt, once the merged tree is gone too. */
    void delete(Record<byte[], byte[]> record, String job, long offset) {
      if (jobs.delete(job, offset)) {
        LOG.info("A deletion record erases job '{}' in partition {}", job, partition);
      }
      settings.failures().deleted(job, partition);
      decoder.forgetShapes();
      reclaimer.deleted(job);
      settings.onDeletion().run();
      summaries.deleted(job);
      edits.deleted(job);
      forwarder.passOn(record, Sink.PARTIALS, new Chunk.Key(job, partition).encode(), null);
    }

    /** If not, counting its rejection would make a job of its name, or change a renamed one. */
    boolean isForItsJob(RecordAddress address) {
      return address.type() != RecordType.JOB_EDIT
          && address.type() != RecordType.JOB_DELETION
          && !jobs.editor().isClosed(address.job());
    }

    void reject(
        Record<byte[], byte[]> record,
        byte[] bytes,
        RecordAddress address,
        long offset,
        InvalidFragmentException e) {
      // A restoration that only asked must leave the job that is in its way as it was.
      if (address.type() != RecordType.RESTORATION || !address.isForEveryPartition()) {
        jobs.countRejected(
            isForItsJob(address) ? address.job() : JobWriter.NO_JOB, record.timestamp());
      }
      IntFunction<Rejection> withContent =
          length ->
              new Rejection(
                  address.job(),
                  address.rank(),
                  e.reason().name(),
                  shortened(e),
                  partition,
                  offset,
                  record.timestamp(),
                  bytes.length,
                  Arrays.copyOf(bytes, Math.min(length, bytes.length)));
      forwarder.send(
          Sink.REJECTED,
          address.job().getBytes(UTF_8),
          withContent.apply(InputRecords.TARGET_BYTES).encode());
      forwarder.answer(
          record, Sink.RECEIPTS, new Receipt(Receipt.Kind.REJECTED, withContent.apply(0)));
      tracker.report(Outcome.REJECTED, e.reason(), record.timestamp());
    }
  }

  /** A message may quote the record, and must itself fit into one. */
  private static String shortened(InvalidFragmentException e) {
    String message = e.message().in(RejectionWording.SERVE_FLAGS);
    return message.substring(0, Math.min(message.length(), MAX_MESSAGE_LENGTH));
  }
}
