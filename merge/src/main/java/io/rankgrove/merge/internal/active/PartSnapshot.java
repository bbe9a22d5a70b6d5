package io.rankgrove.merge.internal.active;

import io.rankgrove.merge.internal.store.OpenJobPart;
import io.rankgrove.merge.internal.store.RankScan;
import io.rankgrove.merge.internal.store.StoreView.Cursor;
import io.rankgrove.merge.internal.store.StoredDictionary;
import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.read.PartMarks;
import io.rankgrove.model.internal.read.RankCells;
import io.rankgrove.model.internal.tree.CallTree;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A snapshot of one partition's share of a job, for one thread at a time. */
final class PartSnapshot implements OpenJobPart {
  private final JobProgress progress;
  private final PartMarks marks;
  private final Cursor nodes;
  private final RankScan ranks;
  private final SnapshotPins pins;
  private final MergeMemory memory;
  private @Nullable CallTree dictionary;
  private long dictionaryBytes;
  private boolean closed;

  /**
   * Made under the partition's lock.
   *
   * @param dictionary null if it has to be read from the scan of nodes
   */
  PartSnapshot(
      JobProgress progress,
      PartMarks marks,
      @Nullable CallTree dictionary,
      Cursor nodes,
      RankScan ranks,
      SnapshotPins pins,
      MergeMemory memory) {
    this.progress = progress;
    this.marks = marks;
    this.dictionary = dictionary;
    this.nodes = nodes;
    this.ranks = ranks;
    this.pins = pins;
    this.memory = memory;
    pins.pin();
  }

  /** Reads the dictionary now, so that a failure comes before any answer has begun. */
  OpenJobPart loaded() {
    try {
      dictionary();
      return this;
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  @Override
  public JobProgress progress() {
    return progress;
  }

  @Override
  public CallTree dictionary() {
    if (dictionary == null) {
      dictionary =
          StoredDictionary.read(
              nodes,
              bytes -> {
                long added = bytes - dictionaryBytes;
                dictionaryBytes = bytes;
                if (!memory.addReadersDictionary(added)) {
                  throw memory.refusal();
                }
              });
    }
    return dictionary;
  }

  @Override
  public PartMarks marks() {
    return marks;
  }

  @Override
  public void forEachRank(Consumer<RankCells> action) {
    forEachRank((metric, field) -> true, action);
  }

  @Override
  public void forEachRank(BiPredicate<Metric, Field> kept, Consumer<RankCells> action) {
    ranks.run(kept, action);
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      pins.release();
      memory.addReadersDictionary(-dictionaryBytes);
      nodes.close();
      ranks.close();
    }
  }
}
