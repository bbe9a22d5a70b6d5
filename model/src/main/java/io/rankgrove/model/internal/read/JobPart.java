package io.rankgrove.model.internal.read;

import io.rankgrove.model.Field;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.tree.CallTree;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/** The ranks of a job that one partition holds, as of one moment. */
public interface JobPart extends AutoCloseable {
  CallTree dictionary();

  PartMarks marks();

  /** Gives each rank once, ascending, in the dictionary's ids. May be called only once. */
  void forEachRank(Consumer<RankCells> action);

  /**
   * The same, for a reader that keeps only some numbers past {@link #close}. The others may be the
   * merger's own arrays, which spares a copy of the whole job.
   */
  default void forEachRank(BiPredicate<Metric, Field> kept, Consumer<RankCells> action) {
    forEachRank(action);
  }

  @Override
  void close();
}
