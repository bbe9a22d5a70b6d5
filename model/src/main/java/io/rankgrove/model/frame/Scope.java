package io.rankgrove.model.frame;

import io.rankgrove.model.Internal;
import java.util.OptionalInt;

/**
 * The part of a job to read into a frame. It is applied while reading, so that rows which are left
 * out or collapsed are never all in memory.
 *
 * @param statistics whether to read the per-call statistics, which are most of a job's bytes
 */
public record Scope(OptionalInt rank, OptionalInt thread, Collapse collapse, boolean statistics) {
  @Internal
  public Scope {}

  public static final Scope ALL =
      new Scope(OptionalInt.empty(), OptionalInt.empty(), Collapse.NONE, true);

  public Scope withRank(int only) {
    return new Scope(OptionalInt.of(only), thread, collapse, statistics);
  }

  public Scope withThread(int only) {
    return new Scope(rank, OptionalInt.of(only), collapse, statistics);
  }

  public Scope collapsed(Collapse more) {
    return new Scope(rank, thread, collapse.then(more), statistics);
  }

  public Scope withoutStatistics() {
    return new Scope(rank, thread, collapse, false);
  }
}
