package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.active.Replay;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.schemas.internal.FragmentDecoder;
import io.rankgrove.schemas.internal.RecordAddress;
import io.rankgrove.schemas.internal.RecycledArrays;
import java.time.Duration;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/**
 * Brings a starting task's jobs up to where its predecessor was: it replays the records whose
 * numbers that one had not written yet. It works in slices, beside the merging of new records.
 */
final class Recovery implements AutoCloseable {
  private static final long SLICE_NS = Duration.ofMillis(100).toNanos();
  private static final long LOOK_EVERY_MS = 5;

  private final TaskTimers timers;
  private final int partition;
  private final TopologySettings settings;
  private final Replay replay;
  private final CommitTracker tracker;
  private final Consumer<String> changed;
  private final ReplayReader reader;
  private final TaskTimers.Alarm slices;

  /** Null once there is nothing to replay. Its limits are none: those of then were met. */
  private @Nullable FragmentDecoder decoder;

  /** Takes what to call for a job that has gained a warning. */
  Recovery(
      ProcessingContext context,
      TaskTimers timers,
      TopologySettings settings,
      Replay replay,
      CommitTracker tracker,
      Consumer<String> changed) {
    this.timers = timers;
    this.settings = settings;
    this.replay = replay;
    this.tracker = tracker;
    this.changed = changed;
    partition = context.taskId().partition();
    reader =
        new ReplayReader(
            settings.kafka(),
            context.applicationId(),
            partition,
            settings.partitions().count(),
            replay.offsets());
    if (replay.isUnderWay()) {
      decoder = new FragmentDecoder(noLimits());
    } else {
      replay.end(new long[0]).forEach(changed);
    }
    slices = timers.alarm(this::work);
    slices.ringBy(timers.nowMs());
  }

  @Override
  public void close() {
    reader.close();
  }

  private void work() {
    if (decoder != null) {
      replaySlice(decoder);
    }
    ReplayReader.Start start = reader.start();
    if (start == null || decoder != null) {
      slices.ringBy(timers.nowMs() + LOOK_EVERY_MS);
    } else {
      tracker.recovered(start);
    }
    tracker.worked();
  }

  private void replaySlice(FragmentDecoder unlimited) {
    long startNs = System.nanoTime();
    for (ConsumerRecord<byte[], byte[]> record;
        System.nanoTime() - startNs < SLICE_NS && (record = reader.next()) != null; ) {
      replay(record, unlimited);
    }
    long[] gone = reader.gone();
    if (gone != null) {
      replay.end(gone).forEach(changed);
      settings.failures().replayed(partition);
      decoder = null;
    }
  }

  private void replay(ConsumerRecord<byte[], byte[]> record, FragmentDecoder unlimited) {
    String job = RecordAddress.of(record.value()).job();
    JobFailures.Place place = JobFailures.Place.inReplay(job, partition);
    String reason = settings.failures().reasonToSetAside(place);
    if (reason != null) {
      if (replay.skip(job, record.offset(), reason)) {
        changed.accept(job);
      }
      return;
    }
    settings
        .failures()
        .blame(
            place,
            () ->
                replay.add(
                    unlimited.decode(record.value(), RecycledArrays.ofThisThread()),
                    record.offset(),
                    Math.max(0, record.timestamp())));
    settings.listener().replayed();
  }

  private static Limits noLimits() {
    Limits limits = Limits.DEFAULT;
    for (Limit limit : Limit.values()) {
      limits = limits.with(limit, Integer.MAX_VALUE);
    }
    return limits;
  }
}
