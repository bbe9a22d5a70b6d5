package io.rankgrove.merge.internal.paths;

import io.rankgrove.merge.internal.paths.PathStore.Progress;
import io.rankgrove.merge.internal.publish.PathBlocks;
import io.rankgrove.merge.internal.store.TaskStore;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the paths topic equal to the trees of one second-stage task. A published tree is copied to
 * the store and sent from there, so a huge one holds neither heap nor its place in a summary lane
 * for long. Jobs take turns, a slice each. Used by the task's thread.
 */
public final class PathMirror {
  /** About as many bytes as the tree's own chunks take in a step. */
  private static final int BLOCKS_PER_STEP = 24;

  /** Sends a record, or a tombstone, in the task's transaction. */
  @FunctionalInterface
  public interface Sender {
    void send(byte[] key, byte @Nullable [] value);
  }

  /** The id tells the topic from a deleted one of its name, whose records are gone. */
  public record Topic(long id, Sender sender) {}

  private final PathStore store;
  private final Topic topic;

  /** In the order of their turns. */
  private final Map<String, PathUpdate> updates = new LinkedHashMap<>();

  /** Starts to remove the jobs that were deleted without it, or of which some records are left. */
  public PathMirror(TaskStore store, Topic topic, Predicate<String> exists) {
    this.store = new PathStore(store);
    this.topic = topic;
    this.store.jobs().stream().filter(exists.negate()).forEach(this::delete);
  }

  /** Whether it has nothing to do for a job, although the topic does not equal this tree of it. */
  public boolean lacks(String job, long version) {
    if (updates.containsKey(job)) {
      return false;
    }
    Progress progress = store.progress(job);
    return progress.version() != version || progress.topicId() != topic.id();
  }

  /**
   * Empty while it is busy with the job: starting again for every tree might never reach an end.
   */
  public Optional<Copy> copy(String job, long version, PathBlocks tree) {
    return updates.containsKey(job) ? Optional.empty() : Optional.of(new Copy(job, version, tree));
  }

  public void delete(String job) {
    start(job, PathStore.NO_VERSION, new RecordCursor(store, job, List.of(), 0));
  }

  public boolean isIdle() {
    return updates.isEmpty();
  }

  /** Does a slice of the job whose turn it is, and returns the job if that was its last. */
  public Optional<String> advance() {
    Map.Entry<String, PathUpdate> first = updates.entrySet().iterator().next();
    String job = first.getKey();
    PathUpdate update = first.getValue();
    updates.remove(job);
    if (update.advance()) {
      return Optional.of(job);
    }
    updates.put(job, update);
    return Optional.empty();
  }

  private void start(String job, long version, RecordCursor tree) {
    updates.put(job, new PathUpdate(store, topic, job, version, tree));
  }

  /** A tree on its way into the store. It may be dropped at any step. */
  public final class Copy {
    private final String job;
    private final long version;
    private final PathBlocks tree;
    private int stored;

    private Copy(String job, long version, PathBlocks tree) {
      this.job = job;
      this.version = version;
      this.tree = tree;
      store.saveProgress(job, store.progress(job).unfinished(0, tree.count()));
    }

    /** Returns whether all is stored. */
    public boolean storeSome() {
      for (int end = Math.min(tree.count(), stored + BLOCKS_PER_STEP); stored < end; stored++) {
        store.saveBlock(job, stored, tree.next());
      }
      return stored == tree.count();
    }

    /** Once all is stored. */
    public void send() {
      start(job, version, new RecordCursor(store, job, tree.metrics(), tree.count()));
    }
  }
}
