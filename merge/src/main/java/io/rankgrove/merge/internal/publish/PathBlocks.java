package io.rankgrove.merge.internal.publish;

import io.rankgrove.model.internal.summary.MemoryAllowance;
import io.rankgrove.schemas.MergedTree.MergedMetric;
import io.rankgrove.schemas.internal.MergedTreeCodec;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;

/** Cuts the blocks of paths out of a tree's payloads. Each block can be decoded by itself. */
public final class PathBlocks {
  private final MergedTreeCodec.Layout layout;
  private final PayloadReader reader;
  private int taken;

  /** Shares the payloads' bytes, and leaves the collection as it is. */
  public PathBlocks(MergedTreeCodec.Layout layout, Collection<byte[]> payloads) {
    this.layout = layout;
    reader = new PayloadReader(new ArrayDeque<>(payloads), new MemoryAllowance(Long.MAX_VALUE));
    reader.read(layout.headBytes());
  }

  public List<MergedMetric> metrics() {
    return layout.metrics();
  }

  public int count() {
    return layout.blockBytes().size();
  }

  public byte[] next() {
    byte[] block = new byte[layout.blockBytes().get(taken++)];
    reader.read(block.length).get(block);
    return block;
  }
}
