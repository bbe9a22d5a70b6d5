package io.rankgrove.merge.internal.publish;

import io.rankgrove.merge.internal.store.ProgressCodec;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.assemble.TreeGraphs;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.read.JobPart;
import io.rankgrove.model.internal.summary.MemoryAllowance;
import io.rankgrove.model.internal.summary.Moments;
import io.rankgrove.model.internal.summary.MomentsColumn;
import io.rankgrove.model.internal.summary.PreOrder;
import io.rankgrove.model.internal.summary.TreeSummary;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.schemas.internal.ModelCodec;
import java.nio.ByteBuffer;
import java.util.Deque;
import java.util.List;

/** Writes a {@link Partial} as the payloads of its chunks. */
public final class PartialWriter {
  private static final int SECTION_BYTES = 64 << 10;

  private final PayloadWriter payloads;
  private final AvroWriter out = new AvroWriter(4 << 10);

  private PartialWriter(JobProgress progress, String omission, MemoryAllowance memory) {
    payloads = new PayloadWriter(memory);
    payloads.write(StoredFormat.start().toBytes());
    ProgressCodec.write(out, progress);
    out.writeString(omission);
    endSection();
  }

  public static Deque<byte[]> summarize(
      JobProgress progress, JobPart part, MemoryAllowance memory) {
    return write(progress, TreeSummary.of(part, memory), memory);
  }

  /** Says in place of the paths what kept them from being summed up. */
  public static Deque<byte[]> withoutPaths(JobProgress progress, Throwable cause) {
    MemoryAllowance unbounded = new MemoryAllowance(Long.MAX_VALUE);
    return new PartialWriter(progress, Omissions.explain(cause), unbounded).payloads.finish();
  }

  static Deque<byte[]> write(JobProgress progress, TreeSummary summary, MemoryAllowance memory) {
    PartialWriter writer = new PartialWriter(progress, "", memory);
    List<Metric> metrics = List.copyOf(summary.columns().keySet());
    writer.writeMetricsAndCalls(metrics, summary);
    writer.writePaths(metrics, summary, memory);
    return writer.payloads.finish();
  }

  private void writeMetricsAndCalls(List<Metric> metrics, TreeSummary summary) {
    out.writeList(metrics, metric -> ModelCodec.writeMetric(out, metric));
    long[] ids = summary.edges().isEmpty() ? new long[0] : TreeGraphs.pathIds(summary.tree());
    out.writeList(
        summary.edges(),
        edge ->
            out.writeLong(edge.caller() < 0 ? MergedTree.NO_PARENT : ids[edge.caller()])
                .writeLong(ids[edge.callee()]));
    endSection();
  }

  private void writePaths(List<Metric> metrics, TreeSummary summary, MemoryAllowance memory) {
    MomentsColumn[] columns =
        metrics.stream().map(summary.columns()::get).toArray(MomentsColumn[]::new);
    int nodes = summary.tree().size();
    memory.take((long) nodes * (PreOrder.BYTES_PER_NODE + Integer.BYTES));
    CellsByNode cells = new CellsByNode(columns, nodes, memory);
    Moments moments = new Moments();
    PreOrder.walk(
        summary.tree(),
        (id, level) -> {
          ModelCodec.writeNode(out.writeInt(level), summary.tree().node(id));
          out.writeInt(cells.starts[id + 1] - cells.starts[id]);
          for (int cell = cells.starts[id]; cell < cells.starts[id + 1]; cell++) {
            int column = cells.columns[cell];
            columns[column].read(cells.slots[cell], moments);
            MomentsCodec.write(out.writeInt(column), metrics.get(column), moments);
          }
          if (out.size() >= SECTION_BYTES) {
            endSection();
          }
        });
    if (out.size() > 0) {
      endSection();
    }
  }

  private void endSection() {
    payloads.write(ByteBuffer.allocate(Integer.BYTES).putInt(out.size()).array());
    payloads.write(out.toBytes());
    out.clear();
  }

  /** The column and slot of every value, sorted by node. */
  private static final class CellsByNode {
    final int[] starts;
    final int[] columns;
    final int[] slots;

    CellsByNode(MomentsColumn[] all, int nodes, MemoryAllowance memory) {
      starts = new int[nodes + 1];
      for (MomentsColumn column : all) {
        for (int slot = 0; slot < column.slots(); slot++) {
          starts[column.node(slot)] += column.has(slot) ? 1 : 0;
        }
      }
      for (int node = 1; node <= nodes; node++) {
        starts[node] += starts[node - 1];
      }
      memory.take(2L * Integer.BYTES * starts[nodes]);
      columns = new int[starts[nodes]];
      slots = new int[starts[nodes]];
      for (int column = 0; column < all.length; column++) {
        for (int slot = 0; slot < all[column].slots(); slot++) {
          if (all[column].has(slot)) {
            int cell = --starts[all[column].node(slot)];
            columns[cell] = column;
            slots[cell] = slot;
          }
        }
      }
    }
  }
}
