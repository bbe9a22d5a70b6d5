package io.rankgrove.model.internal.read;

import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.base.Interruption;
import io.rankgrove.model.internal.merge.CaptureWindow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The open time ranges of a job: each part is consistent in itself, and each rank is in one part.
 *
 * @param live whether it is a job of the pipeline, whose state and age mean something
 */
public record RangeSnapshot(JobStatus status, boolean live, List<RangePart> parts)
    implements AutoCloseable {
  public List<CaptureWindow> captures() {
    return parts.stream().flatMap(part -> part.captures().stream()).toList();
  }

  /**
   * Gives the blocks of each rank that has any, with only one rank in memory at a time. May be
   * called only once.
   */
  public void forEachRank(BiConsumer<Integer, List<RangePart.Block>> action) {
    List<RangePart.Block> held = new ArrayList<>();
    for (RangePart part : parts) {
      part.forEachBlock(
          block -> {
            Interruption.check();
            if (!held.isEmpty() && held.get(0).rank() != block.rank()) {
              release(held, action);
            }
            held.add(block);
          });
    }
    if (!held.isEmpty()) {
      release(held, action);
    }
  }

  @Override
  public void close() {
    parts.forEach(RangePart::close);
  }

  private static void release(
      List<RangePart.Block> held, BiConsumer<Integer, List<RangePart.Block>> action) {
    action.accept(held.get(0).rank(), List.copyOf(held));
    held.clear();
  }
}
