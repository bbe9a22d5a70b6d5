package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.push.PushRegister;
import io.rankgrove.merge.internal.store.JobHeader;
import io.rankgrove.merge.internal.store.JobSource;
import io.rankgrove.merge.internal.store.StoreKeys;
import io.rankgrove.merge.internal.store.SummarySource;
import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.RejectReason;
import io.rankgrove.model.internal.catalog.JobEdits;
import io.rankgrove.model.internal.files.FileEffect;
import io.rankgrove.model.internal.files.FileMerger;
import io.rankgrove.model.internal.saved.SavedPiece;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.schemas.internal.Restoration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Applies records to the jobs of one partition. The sums of deltas are written behind, so the store
 * is whole only together with the records that {@link #replay} names. Used by the task's thread
 * alone, which calls {@link #flush} before every commit.
 */
public final class JobWriter implements AutoCloseable {
  /** Records without a readable job name are counted under this one, which no real job has. */
  public static final String NO_JOB = "";

  private final TaskStore store;
  private final PartitionState partition;
  private final PartitionLock lock;
  private final ActiveJobs jobs;
  private final JobReader reader;
  private final PendingOffsets pending;
  private final Runnable reclaimer;

  private final Replay replay;
  private final JobEditor editor;

  private final List<String> unpublished = new ArrayList<>();

  private byte[] storedPending;

  /**
   * Writes nothing yet.
   *
   * @param whenClosed what readers throw once this is closed
   */
  public JobWriter(
      TaskStore store,
      WriterSettings settings,
      LongSupplier clockMs,
      Supplier<RuntimeException> whenClosed) {
    this.store = store;
    PendingOffsets found = PendingOffsets.decode(store.get(StoreKeys.PENDING), settings.log());
    boolean sameLog = found.log().equals(settings.log());

    pending = sameLog ? found : new PendingOffsets(settings.log());
    storedPending = found.encode();

    partition =
        new PartitionState(
            store, settings, new Checkpoints(pending, settings.checkpointWithin(), clockMs));
    lock = new PartitionLock(whenClosed);
    Set<String> behind = new HashSet<>();
    jobs = new ActiveJobs(partition, lock, clockMs, behind);
    reader = new JobReader(partition, jobs, lock);
    editor = new JobEditor(partition, jobs, lock);
    store.forEach(
        StoreKeys.HEADERS,
        (key, value) -> {
          String name = StoreKeys.jobOfHeader(key);
          JobHeader header = JobHeader.decode(value);
          partition.names.add(name);
          if (header.unpublished()) {
            unpublished.add(name);
          }
          if (header.behind()) {
            behind.add(name);
          }
        });
    replay = new Replay(jobs, pending, behind, !sameLog && found.first().isPresent());
    reclaimer = () -> lock.runIfFree(jobs::releaseSpareDictionaries);
    settings.memory().addReclaimer(reclaimer);
  }

  /** For any thread. What it gives is whole only after the replay. */
  public JobSource reader() {
    return reader;
  }

  /** For the task's thread. */
  public SummarySource summaries() {
    return new ActiveSummarySource(jobs, reader, replay);
  }

  public JobEditor editor() {
    return editor;
  }

  public Replay replay() {
    return replay;
  }

  /** The jobs that had changed, at the start, since their summaries were sent on. */
  public List<String> unpublished() {
    return unpublished;
  }

  /** Keeps none of its arrays. Throws {@link InvalidFragmentException} with nothing written. */
  public Outcome merge(Fragment fragment, long offset, long arrivalMs) {
    return jobs.change(
        fragment.job(),
        job -> {
          requireOpenToData(job);
          return counted(job, job.merge(fragment, offset, arrivalMs));
        });
  }

  /** The same for time ranges, which change nothing in the job's merged tree. */
  public Outcome merge(TimeRanges ranges, long arrivalMs) {
    return jobs.change(
        ranges.job(),
        job -> {
          requireOpenToData(job);
          job.requireRoom(ranges);
          Outcome outcome = job.ranges.merge(ranges, arrivalMs);
          job.create();
          return outcome;
        });
  }

  /** Throws {@link InvalidFragmentException} if the job holds anything but this saved job. */
  public void requireRoomFor(Restoration check) {
    jobs.update(check.job(), job -> job.restorer.requireRoomFor(check.savedId()));
  }

  /** Throws {@link InvalidFragmentException} with nothing written. */
  public Outcome restore(Restoration record, SavedPiece piece, long arrivalMs) {
    return jobs.change(
        record.job(),
        job -> {
          requireNotSetAside(job);
          job.restorer.requireRoomFor(record.savedId());
          if (piece instanceof SavedPiece.Totals totals) {
            job.requireRoom(totals.fragment());
          } else if (piece instanceof SavedPiece.RankWindows windows) {
            job.requireRoom(windows.nodes());
          }
          // A refused delta may have left an empty layer there, and a piece cannot be replayed.
          job.layers.discard();
          Outcome outcome =
              job.restorer.restore(record.savedId(), record.sequence(), piece, arrivalMs);
          job.history.writeIfChanged();
          return counted(job, outcome);
        });
  }

  public void countRejected(String name, long arrivalMs) {
    jobs.update(
        name,
        job -> {
          job.merger.countRejected(arrivalMs);
          job.create();
        });
  }

  /** Applies a revision or a notice. */
  public FileEffect revise(String name, Function<FileMerger, FileEffect> revision) {
    return jobs.change(
        name,
        job -> {
          requireOpenToData(job);
          FileEffect effect = revision.apply(job.files);
          if (effect.changed()) {
            job.stored.saveHeader(job.stored.header().changed());
          }
          return effect;
        });
  }

  /** Gives a push its rank and sequence, as the fragments that are to be merged for it. */
  public List<Fragment> place(Fragment pushed, long arrivalMs) {
    return jobs.change(
        pushed.job(),
        job -> {
          requireOpenToData(job);
          return new PushRegister(job.stored.files::keyUse, job.stored.files::saveKeyUse)
              .place(pushed, arrivalMs);
        });
  }

  /** Makes the job refuse all further data. It stays readable, with the reason as a warning. */
  public void setAside(String name, String reason) {
    jobs.update(name, job -> job.warn(reason, true));
  }

  /** Needs no memory for the job, and returns whether there was one. */
  public boolean delete(String name, long offset) {
    return lock.write(
        () -> {
          jobs.discard(name);
          partition.listed.remove(name);
          partition.edits.put(name, JobEdits.NONE);
          replay.deleted(name, offset);
          StoreKeys keys = new StoreKeys(name);

          store.deleteAll(keys.all());
          store.put(keys.header(), null);
          return partition.names.remove(name);
        });
  }

  /** Does one due checkpoint, or frees a little memory. Returns false if there is nothing to do. */
  public boolean maintainByOneStep() {
    return lock.write(() -> partition.checkpoints.writeOneDue() || jobs.tidyByOneStep());
  }

  /** Makes every checkpoint due, from now on, so that a stop leaves nothing to replay. */
  public void stopWritingBehind() {
    partition.checkpoints.writeAtOnce();
  }

  public boolean isBehind() {
    return !partition.checkpoints.isEmpty();
  }

  public boolean holdsMemory() {
    return !jobs.isEmpty();
  }

  /** The first record that a replay from the state as it is would need. */
  public OptionalLong firstPending() {
    return pending.first();
  }

  /** Makes the store, with the records that it names, hold all that was applied. */
  public void flush() {
    lock.flush(
        () -> {
          jobs.flush();
          byte[] value = pending.encode();
          if (!Arrays.equals(value, storedPending)) {
            store.put(StoreKeys.PENDING, value);
            storedPending = value;
          }
        });
  }

  /** Has the next commit write something to the changelog, though nothing has changed. */
  public void rewrite() {
    storedPending = new byte[0];
  }

  /** Lets the heap go with nothing written. Readers that are under way fail. */
  @Override
  public void close() {
    partition.settings.memory().removeReclaimer(reclaimer);
    lock.close(jobs::discardAll);
  }

  private static Outcome counted(ActiveJob job, Outcome outcome) {
    if (outcome == Outcome.APPLIED) {
      job.stored.saveHeader(job.stored.header().changed());
    }
    job.create();
    return outcome;
  }

  private static void requireOpenToData(ActiveJob job) {
    requireNotSetAside(job);
    job.restorer.requireNotRestored();
  }

  private static void requireNotSetAside(ActiveJob job) {
    if (job.stored.header().setAside()) {
      throw RejectReason.LIMIT_EXCEEDED.because("%s", job.stored.header().warning());
    }
  }
}
