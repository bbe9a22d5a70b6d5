package io.rankgrove.model.internal.read;

import io.rankgrove.model.internal.tree.CallTree;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A part whose ranks are read through a function, which may change, join or drop them. */
record MappedPart(JobPart part, BiConsumer<JobPart, Consumer<RankCells>> reading)
    implements JobPart {
  static JobSnapshot each(JobSnapshot snapshot, BiConsumer<JobPart, Consumer<RankCells>> reading) {
    return new JobSnapshot(
        snapshot.status(),
        snapshot.live(),
        snapshot.parts().stream().<JobPart>map(part -> new MappedPart(part, reading)).toList());
  }

  @Override
  public CallTree dictionary() {
    return part.dictionary();
  }

  @Override
  public PartMarks marks() {
    return part.marks();
  }

  @Override
  public void forEachRank(Consumer<RankCells> action) {
    reading.accept(part, action);
  }

  @Override
  public void close() {
    part.close();
  }
}
