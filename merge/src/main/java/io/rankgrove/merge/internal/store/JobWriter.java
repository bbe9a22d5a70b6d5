package io.rankgrove.merge.internal.store;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.internal.files.FileEffect;
import io.rankgrove.model.internal.files.FileMerger;
import io.rankgrove.model.internal.files.FileStorage;
import io.rankgrove.model.internal.history.HistoryWriter;
import io.rankgrove.model.internal.merge.JobMerger;
import io.rankgrove.model.internal.merge.RangeMerger;
import io.rankgrove.model.internal.saved.JobRestorer;
import io.rankgrove.model.internal.saved.SavedPiece;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.schemas.internal.Restoration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.common.utils.Bytes;

/** Applies records to the jobs of one partition. Used by the task's thread alone. */
public final class JobWriter {
  /** Records without a readable job name are counted under this one, which no real job has. */
  public static final String NO_JOB = "";

  /** Dictionaries stay on the heap up to this many nodes in all; a job counts as a hundred more. */
  private static final int CACHED_NODES = 250_000;

  private static final int NODES_PER_JOB = 100;

  private final TaskStore store;
  private final Blocks blocks;
  private final Limits limits;
  private final boolean keepsHistory;
  private final Map<String, OpenJob> open = new LinkedHashMap<>(16, 0.75f, true);
  private long cachedNodes;

  private static final class OpenJob {
    final StoredJob stored;
    final JobMerger merger;
    final RangeMerger ranges;
    final JobRestorer restorer;
    final FileMerger files;
    int countedNodes;

    OpenJob(
        StoredJob stored,
        JobMerger merger,
        RangeMerger ranges,
        FileStorage files,
        JobRestorer restorer) {
      this.restorer = restorer;
      this.stored = stored;
      this.merger = merger;
      this.ranges = ranges;
      this.files = new FileMerger(files, stored, merger, ranges);
    }
  }

  public JobWriter(TaskStore store, Limits limits, boolean keepsHistory) {
    this.keepsHistory = keepsHistory;
    this.store = store;
    this.limits = limits;
    blocks = new Blocks(store);
  }

  /** Throws {@link InvalidFragmentException} with nothing written. */
  public Outcome merge(Fragment fragment, long offset, long arrivalMs) {
    OpenJob job = open(fragment.job());
    job.restorer.requireNotRestored();
    Outcome outcome = job.merger.merge(fragment, arrivalMs);
    job.stored.saveHeader(offset, outcome == Outcome.APPLIED);
    account(job);
    return outcome;
  }

  /** The same for time ranges, which change nothing in the job's merged tree. */
  public Outcome merge(TimeRanges ranges, long offset, long arrivalMs) {
    OpenJob job = open(ranges.job());
    job.restorer.requireNotRestored();
    Outcome outcome = job.ranges.merge(ranges, arrivalMs);
    job.stored.saveHeader(offset, false);
    return outcome;
  }

  /** Throws {@link InvalidFragmentException} if the job holds anything but this saved job. */
  public void requireRoomFor(Restoration check) {
    open(check.job()).restorer.requireRoomFor(check.savedId());
  }

  /** Throws {@link InvalidFragmentException} with nothing written. */
  public Outcome restore(Restoration record, SavedPiece piece, long offset, long arrivalMs) {
    OpenJob job = open(record.job());
    Outcome outcome = job.restorer.restore(record.savedId(), record.sequence(), piece, arrivalMs);
    job.stored.saveHeader(offset, outcome == Outcome.APPLIED);
    account(job);
    return outcome;
  }

  public void countRejected(String name, long offset, long arrivalMs) {
    OpenJob job = open(name);
    job.merger.countRejected(arrivalMs);
    job.stored.saveHeader(offset, false);
  }

  /** Applies a revision or a notice. */
  public FileEffect revise(String name, Function<FileMerger, FileEffect> change, long offset) {
    OpenJob job = open(name);
    job.restorer.requireNotRestored();
    FileEffect effect = change.apply(job.files);
    // Even hidden layers that go must move the stamp, or a reader could miss their ledgers.
    if (job.stored.counts().counters().received() > 0) {
      job.stored.saveHeader(offset, effect.changed());
    }
    return effect;
  }

  SummarySource.Size size(String name) {
    StoredJob job = open(name).stored;
    int[] senders = {0};
    store.forEach(new StoreKeys(name).all(StoreKeys.Kind.LEDGER), (key, ledger) -> senders[0]++);
    return new SummarySource.Size(senders[0], job.dictionary().size(), job.metrics().size());
  }

  public boolean exists(String name) {
    return store.get(new StoreKeys(name).header()) != null;
  }

  public void delete(String name) {
    OpenJob job = open.remove(name);
    cachedNodes -= job == null ? 0 : job.countedNodes;
    StoreKeys keys = new StoreKeys(name);
    store.deleteAll(keys.all());
    store.put(keys.header(), null);
  }

  /** The jobs that have changed since {@link #markPublished}. */
  public List<String> unpublished() {
    List<String> jobs = new ArrayList<>();
    store.forEach(
        StoreKeys.HEADERS,
        (key, header) -> {
          if (JobHeader.decode(header).unpublished()) {
            jobs.add(StoreKeys.jobOfHeader(key));
          }
        });
    return jobs;
  }

  public void markPublished(String name) {
    Bytes key = new StoreKeys(name).header();
    JobHeader header = JobHeader.decode(requireNonNull(store.get(key)));
    store.put(key, new JobHeader(header.counts(), header.stamp(), false).encode());
    Optional.ofNullable(open.get(name)).ifPresent(job -> job.stored.markPublished());
  }

  /** Notes the offset of a record, which {@link JobReader#progress} gives once it is committed. */
  public void saveProgress(long offset) {
    store.put(StoreKeys.PROGRESS, StoredFormat.start().writeLong(offset).toBytes());
  }

  private OpenJob open(String name) {
    OpenJob job = open.get(name);
    if (job == null) {
      StoredJob stored = new StoredJob(store, blocks, name);
      HistoryWriter writer =
          new HistoryWriter(new StoredHistory(store, blocks, name, stored.metrics()));
      JobMerger.Follower history = keepsHistory ? writer : writer.leavingAllOut();
      StoredRanges ranges = new StoredRanges(store, name);
      JobMerger merger = new JobMerger(stored, limits, history);
      job =
          new OpenJob(
              stored,
              merger,
              new RangeMerger(stored, ranges, limits),
              new StoredFiles(store, name),
              new JobRestorer(stored, ranges, writer, merger, limits));
      open.put(name, job);
      account(job);
    }
    return job;
  }

  /** The job given is the most recently used, and stays however large it is. */
  private void account(OpenJob job) {
    int nodes = job.stored.dictionary().size() + NODES_PER_JOB;
    cachedNodes += nodes - job.countedNodes;
    job.countedNodes = nodes;
    for (var oldest = open.values().iterator();
        cachedNodes - nodes > CACHED_NODES;
        oldest.remove()) {
      cachedNodes -= oldest.next().countedNodes;
    }
  }
}
