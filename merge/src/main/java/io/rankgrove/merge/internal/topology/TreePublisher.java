package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.paths.PathMirror;
import io.rankgrove.merge.internal.publish.Lease;
import io.rankgrove.merge.internal.publish.MergedTreeMaker;
import io.rankgrove.merge.internal.publish.MergedTreeMaker.Made;
import io.rankgrove.merge.internal.publish.PathBlocks;
import io.rankgrove.merge.internal.publish.StoredPartials;
import io.rankgrove.merge.internal.publish.SummaryLane;
import io.rankgrove.merge.internal.publish.TreeStore;
import io.rankgrove.merge.internal.publish.TreeStore.Head;
import io.rankgrove.merge.internal.topology.RecordForwarder.Sink;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.merge.Backlog;
import io.rankgrove.schemas.internal.Chunk;
import java.util.BitSet;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Publishes one job's merged tree, in steps on the task's thread. A large tree spans transactions.
 * The stored head stays due until its last chunk is sent, so a task that starts again sends a whole
 * tree, and counts every chunk that may be in the topic, so a deletion clears them all.
 */
final class TreePublisher {
  private static final Logger LOG = LoggerFactory.getLogger(TreePublisher.class);

  /** How long to wait for the other partitions' partials of a round. */
  private static final long SETTLE_MS = 300;

  /** Behind a backlog, a job that is about to stall may stay so for long. */
  private static final long RECHECK_MS = 2_000;

  /** More than a round, so that a job that still changes needs no extra publication. */
  private static final long CATCH_UP_MS = 2_000;

  /** A large tree is costly even if the partial that changed it was cheap. */
  private static final int REST_PER_WORK = 4;

  private final String job;
  private final TopologySettings settings;
  private final TreeStore trees;
  private final RecordForwarder forwarder;
  private final JobScheduler steps;
  private final AlertPublisher alerts;
  private final @Nullable PathPublisher paths;

  /** The partitions with a partial that no publication has begun to read. */
  private final BitSet changed = new BitSet();

  /** Those of which only some chunks have come. */
  private final BitSet arriving = new BitSet();

  private Head head = Head.NONE;
  private long restUntilMs;
  private boolean needsHeavyLane;
  private String lastOmission = "";
  private @Nullable Publication publication;

  TreePublisher(
      String job,
      TopologySettings settings,
      TreeStore trees,
      RecordForwarder forwarder,
      JobScheduler steps,
      AlertPublisher alerts,
      @Nullable PathPublisher paths) {
    this.job = job;
    this.settings = settings;
    this.trees = trees;
    this.forwarder = forwarder;
    this.steps = steps;
    this.alerts = alerts;
    this.paths = paths;
  }

  void resume(Head stored) {
    head = stored;
    steps.add(job, head.dueMs());
    catchUpPaths();
  }

  /** Publishes the tree again if the paths topic has missed it, being off or busy with the job. */
  void catchUpPaths() {
    if (paths != null && publication == null && paths.lacks(job, head.version())) {
      steps.add(job, Math.max(nowMs() + CATCH_UP_MS, restUntilMs));
    }
  }

  void received(int partition, boolean lastChunk) {
    arriving.set(partition, !lastChunk);
    if (lastChunk) {
      changed.set(partition);
      if (publication == null) {
        schedule();
      }
    }
  }

  /** A partition has deleted the job, so what is under way holds numbers that are gone. */
  void lost(int partition) {
    cancel();
    arriving.clear(partition);
    changed.set(partition);
    steps.remove(job);
    makeDue(nowMs() + SETTLE_MS);
  }

  void delete() {
    cancel();
    tombstone(0, head.chunks());
    trees.removeHead(job);
    steps.remove(job);
  }

  void cancel() {
    if (publication != null) {
      publication.lease.close();
      publication = null;
    }
  }

  void step() {
    if (publication == null && !arriving.isEmpty()) {
      // The last chunk will make the job due again.
      return;
    }
    Publication current = publication == null ? begin() : publication;
    publication = current;
    if (current == null || !current.advance()) {
      steps.move(job, nowMs() + ChunkSender.STEP_MS);
    } else {
      cancel();
      if (!changed.isEmpty()) {
        schedule();
      }
      catchUpPaths();
    }
  }

  private void schedule() {
    boolean roundIsWhole = changed.cardinality() == settings.partitions().count();
    makeDue(nowMs() + (roundIsWhole ? 0 : SETTLE_MS));
  }

  private void makeDue(long timeMs) {
    long dueMs = Math.max(timeMs, restUntilMs);
    // The stored time need only be near, which saves a write for most partials.
    if (head.dueMs() - SETTLE_MS > dueMs) {
      save(head.dueAt(dueMs));
    }
    steps.add(job, dueMs);
  }

  private @Nullable Publication begin() {
    Lease<Made> lease = needsHeavyLane ? SummaryLane.HEAVY.tryLease() : null;
    if (needsHeavyLane && lease == null) {
      return null;
    }
    StoredPartials partials;
    try {
      partials = new StoredPartials(trees, job, settings.partitions().count());
    } catch (RuntimeException | Error e) {
      if (lease != null) {
        lease.close();
      }
      throw e;
    }
    SummaryLane lane = needsHeavyLane ? SummaryLane.HEAVY : SummaryLane.of(partials);
    lease = lease == null ? lane.tryLease() : lease;
    // A job that waits for the heavy lane is not read again until it has it.
    needsHeavyLane = lease == null && lane.equals(SummaryLane.HEAVY);
    if (lease == null) {
      return null;
    }
    changed.clear();
    return new Publication(lane, lease, partials);
  }

  /** When the job's state may change without a new fragment. */
  private long nextChangeMs(JobStatus status, long nowMs) {
    if (!status.state().isSending()) {
      return TreeStore.NEVER;
    }
    long unmergedMs = status.updatedMs() + status.ageMs() - status.mergedUntilMs();
    long silenceMs = status.endingSilence().orElse(settings.stallAfter()).toMillis();
    long stallsMs = status.updatedMs() + silenceMs + unmergedMs;
    return unmergedMs > 0 ? Math.max(stallsMs, nowMs + RECHECK_MS) : stallsMs;
  }

  private void tombstone(int fromIndex, int toIndex) {
    for (int index = fromIndex; index < toIndex; index++) {
      forwarder.send(Sink.MERGED, new Chunk.Key(job, index).encode(), null);
    }
  }

  private void save(Head next) {
    head = next;
    trees.saveHead(job, next);
  }

  private long nowMs() {
    return forwarder.context().currentSystemTimeMs();
  }

  /** One tree, from reading the partials until it is sent. */
  private final class Publication {
    final SummaryLane lane;
    final Lease<Made> lease;
    final StoredPartials partials;
    final MergedTreeMaker maker;
    private @Nullable Made made;
    private @Nullable ChunkSender sender;
    private Optional<PathMirror.Copy> forPaths = Optional.empty();

    Publication(SummaryLane lane, Lease<Made> lease, StoredPartials partials) {
      this.lane = lane;
      this.lease = lease;
      this.partials = partials;
      long nowMs = nowMs();
      Backlog backlog = settings.backlog().get();
      // The clock keeps versions rising across a deletion, which forgets the last one.
      maker =
          new MergedTreeMaker(
              progress ->
                  settings
                      .watcher()
                      .judge(progress.status(job, nowMs, backlog, settings.stallAfter())),
              Math.max(head.version() + 1, nowMs),
              nowMs);
    }

    /** Goes as far as it can without waiting, and returns whether it has ended. */
    boolean advance() {
      if (!lease.isStarted()) {
        StoredPartials.State state = lease.counted(() -> partials.read(lease.memory()));
        if (state != StoredPartials.State.READ) {
          return state == StoredPartials.State.INCOMPLETE;
        }
        lease.start(() -> maker.make(partials, lease.memory()));
      }
      Made tree = made == null ? lease.result(maker::failed) : made;
      made = tree;
      if (tree == null) {
        return false;
      }
      if (tree.lackedMemory() && !lane.equals(SummaryLane.HEAVY)) {
        needsHeavyLane = true;
        steps.add(job, nowMs());
        return true;
      }
      return lease.counted(() -> send(tree));
    }

    private boolean send(Made tree) {
      if (sender == null) {
        sender = new ChunkSender(job, maker.version(), tree.payloads());
        if (paths != null) {
          forPaths =
              paths.copy(job, maker.version(), new PathBlocks(tree.layout(), tree.payloads()));
        }
      }
      boolean copied = paths == null || forPaths.map(paths::storeSome).orElse(true);
      int count = sender.count();
      if (!sender.sendSome(
              chunk ->
                  forwarder.send(
                      Sink.MERGED, new Chunk.Key(job, chunk.index()).encode(), chunk.encode()))
          || !copied) {
        if (head.version() != maker.version()) {
          save(new Head(maker.version(), Math.max(count, head.chunks()), maker.nowMs()));
        }
        return false;
      }
      tombstone(count, head.chunks());
      restUntilMs = nowMs() + TimeUnit.NANOSECONDS.toMillis(REST_PER_WORK * lease.cpuNs());
      long dueMs = Math.max(restUntilMs, nextChangeMs(tree.status(), maker.nowMs()));
      // A tree without paths stays due, so that a restart with a larger heap gives it them.
      save(new Head(maker.version(), count, tree.omission().isEmpty() ? dueMs : maker.nowMs()));
      steps.move(job, dueMs);
      if (paths != null) {
        forPaths.ifPresent(paths::send);
      }
      alerts.published(tree.status(), tree.top());
      if (!tree.omission().isEmpty() && !tree.omission().equals(lastOmission)) {
        LOG.warn("Job '{}' is published with the warning: {}", job, tree.omission());
      }
      lastOmission = tree.omission();
      return true;
    }
  }
}
