package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.store.Blocks;
import io.rankgrove.merge.internal.store.StoredEdits;
import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.model.internal.merge.JobProgress;
import java.lang.ref.SoftReference;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** What the active jobs of one partition share. Guarded by the partition's lock. */
final class PartitionState {
  final TaskStore store;
  final WriterSettings settings;
  final Blocks blocks;
  final Checkpoints checkpoints;

  /** Those that have a header. A scan of the headers is slow, as commits keep rewriting them. */
  final NavigableSet<String> names = new TreeSet<>();

  final StoredEdits edits;

  /**
   * What a list last said of each job, until the job changes. It is read without the lock, and
   * gives way when the heap is short.
   */
  final Map<String, SoftReference<JobProgress>> listed = new ConcurrentHashMap<>();

  /** The jobs that may have something to write at the next commit. */
  final Set<ActiveJob> touched = new LinkedHashSet<>();

  PartitionState(TaskStore store, WriterSettings settings, Checkpoints checkpoints) {
    this.store = store;
    this.settings = settings;
    this.checkpoints = checkpoints;
    blocks = new Blocks(store);
    edits = StoredEdits.applied(store);
  }
}
