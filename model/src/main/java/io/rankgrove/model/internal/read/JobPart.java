package io.rankgrove.model.internal.read;

import io.rankgrove.model.internal.tree.CallTree;
import java.util.function.Consumer;

/** The ranks of a job that one partition holds, as of one moment. */
public interface JobPart extends AutoCloseable {
  CallTree dictionary();

  PartMarks marks();

  /** Gives each rank once, ascending, in the dictionary's ids. May be called only once. */
  void forEachRank(Consumer<RankCells> action);

  @Override
  void close();
}
