package io.rankgrove.merge.internal.publish;

import io.rankgrove.merge.internal.store.ProgressCodec;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.summary.MemoryAllowance;
import io.rankgrove.schemas.internal.AvroReader;
import java.util.Deque;
import java.util.function.Supplier;

/**
 * What one partition knows of a job, as it travels from the merging stage to the publishing one.
 * Paths are in an order that all partitions share, so they are added up as they are read.
 *
 * <pre>
 * format
 * length:4  progress, omission
 * length:4  metrics, calls as pairs of path ids          unless the paths are left out
 * length:4  some paths: level, node, count, moments      any number of times
 * </pre>
 *
 * @param omission why the paths are left out, or empty
 * @param paths may be called once
 */
record Partial(JobProgress progress, String omission, Supplier<PartialPaths> paths) {

  /** Reads no further than the progress, so the later chunks may be missing. */
  static Partial open(Deque<byte[]> payloads, MemoryAllowance memory) {
    int format = StoredFormat.versionOf(payloads.element());
    int formatBytes = payloads.element().length - StoredFormat.open(payloads.element()).remaining();
    PayloadReader in = new PayloadReader(payloads, memory);
    in.read(formatBytes);
    if (format == 1) {
      return Format1Partial.open(in, memory);
    }
    AvroReader head = in.section();
    return new Partial(
        ProgressCodec.read(head, format), head.readString(), () -> new PartialPaths(in, memory));
  }
}
