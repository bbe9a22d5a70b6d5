package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.store.Blocks;
import io.rankgrove.merge.internal.store.TaskStore;
import java.util.LinkedHashSet;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** What the active jobs of one partition share. Guarded by the partition's lock. */
final class PartitionState {
  final TaskStore store;
  final WriterSettings settings;
  final Blocks blocks;
  final Checkpoints checkpoints;

  /** Those that have a header. A scan of the headers is slow, as commits keep rewriting them. */
  final NavigableSet<String> names = new TreeSet<>();

  /** The jobs that may have something to write at the next commit. */
  final Set<ActiveJob> touched = new LinkedHashSet<>();

  PartitionState(TaskStore store, WriterSettings settings, Checkpoints checkpoints) {
    this.store = store;
    this.settings = settings;
    this.checkpoints = checkpoints;
    blocks = new Blocks(store);
  }
}
