package io.rankgrove.model.internal.read;

import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.history.Coverage;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;

/**
 * A stretch of a job, summed over ranks, as a job whose ranks are the positions of its windows. A
 * position may come once from each partition. Not thread-safe.
 */
public final class JobHistory implements StretchData {
  private final StretchReader reader;

  public JobHistory(JobData job, Stretch stretch) {
    reader = new StretchReader(job, HistoryTable.SUMS, stretch);
  }

  /** Those of the latest {@link #open}, cut to the time that has data. */
  public List<Interval> windows() {
    return reader.windows();
  }

  @Override
  public Coverage coverage() {
    return reader.coverage();
  }

  @Override
  public JobSnapshot open(Scope scope) {
    return MappedPart.each(reader.open(OptionalInt.empty()), this::byPosition);
  }

  private void byPosition(JobPart part, Consumer<RankCells> action) {
    part.forEachRank(
        window -> {
          int position = reader.positionOf(window.rank());
          if (position >= 0) {
            action.accept(new RankCells(position, window.entries(), window.edges()));
          }
        });
  }
}
