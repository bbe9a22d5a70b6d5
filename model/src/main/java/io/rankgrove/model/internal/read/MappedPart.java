package io.rankgrove.model.internal.read;

import io.rankgrove.model.internal.tree.CallTree;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A part whose ranks are changed on their way to the reader, or dropped where that gives null. */
record MappedPart(JobPart part, Function<RankCells, @Nullable RankCells> change)
    implements JobPart {
  static JobSnapshot each(JobSnapshot snapshot, Function<RankCells, @Nullable RankCells> change) {
    return new JobSnapshot(
        snapshot.status(),
        snapshot.live(),
        snapshot.parts().stream().<JobPart>map(part -> new MappedPart(part, change)).toList());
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
    part.forEachRank(
        stored -> {
          RankCells changed = change.apply(stored);
          if (changed != null) {
            action.accept(changed);
          }
        });
  }

  @Override
  public void close() {
    part.close();
  }
}
