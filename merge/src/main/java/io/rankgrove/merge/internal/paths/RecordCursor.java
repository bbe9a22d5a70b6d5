package io.rankgrove.merge.internal.paths;

import io.rankgrove.schemas.MergedTree.Measure;
import io.rankgrove.schemas.MergedTree.MergedMetric;
import io.rankgrove.schemas.MergedTree.MergedPath;
import io.rankgrove.schemas.internal.MergedTreeCodec;
import io.rankgrove.schemas.internal.paths.PathRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Goes through the records of a stored tree. Between calls it holds only the current stack. */
final class RecordCursor {
  private final PathStore store;
  private final String job;
  private final List<MergedMetric> metrics;
  private final int blocks;

  private final List<Long> ids = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private int block;
  private int path;
  private int measure;

  RecordCursor(PathStore store, String job, List<MergedMetric> metrics, int blocks) {
    this.store = store;
    this.job = job;
    this.metrics = metrics;
    this.blocks = blocks;
  }

  RecordCursor fromTheStart() {
    return new RecordCursor(store, job, metrics, blocks);
  }

  /**
   * Hands out records, of one block at most, for as long as the action returns true. Returns
   * whether the tree has ended.
   */
  boolean advance(Predicate<PathRecord> action) {
    if (block == blocks) {
      return true;
    }
    List<MergedPath> paths = MergedTreeCodec.decodeBlock(store.block(job, block), metrics);
    for (; path < paths.size(); path++, measure = 0) {
      MergedPath current = paths.get(path);
      if (measure == 0) {
        enter(current);
      }
      List<Measure> measures = current.measures();
      while (measure < Math.max(1, measures.size())) {
        Measure next = measures.isEmpty() ? null : measures.get(measure);
        measure++;
        if (!action.test(new PathRecord(job, current, names, next))) {
          return false;
        }
      }
    }
    path = 0;
    return ++block == blocks;
  }

  /** Paths come in pre-order, so the parent is on the stack. */
  private void enter(MergedPath next) {
    int depth = ids.lastIndexOf(next.parentId()) + 1;
    ids.subList(depth, ids.size()).clear();
    names.subList(depth, names.size()).clear();
    ids.add(next.id());
    names.add(next.node().name());
  }
}
