package io.rankgrove.merge.internal.topology;

import io.rankgrove.merge.internal.store.OpenJobPart;
import io.rankgrove.merge.internal.store.PeerDataChecks;
import io.rankgrove.merge.internal.store.ProgressCodec;
import io.rankgrove.merge.internal.store.StoredFormat;
import io.rankgrove.merge.internal.store.TreeCodec;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.summary.RankMoments;
import io.rankgrove.model.internal.summary.TreeSummary;
import io.rankgrove.schemas.internal.AvroReader;
import io.rankgrove.schemas.internal.AvroWriter;
import io.rankgrove.schemas.internal.ModelCodec;
import java.time.Duration;
import java.util.List;

/**
 * What one partition knows of a job, as it travels from the merging stage to the publishing one.
 */
record Partial(JobProgress progress, TreeSummary summary) {

  static Partial of(String job, OpenJobPart part) {
    JobProgress progress = part.progress();
    JobStatus unused = progress.status(job, 0, Duration.ZERO);
    return new Partial(progress, TreeSummary.of(new JobSnapshot(unused, true, List.of(part))));
  }

  static Partial decode(byte[] bytes) {
    AvroReader in = StoredFormat.open(bytes);
    JobProgress progress = ProgressCodec.read(in, StoredFormat.versionOf(bytes));
    TreeSummary summary = TreeSummary.empty();
    PeerDataChecks.check(TreeCodec.read(in, summary.tree()));
    in.forEachItem(
        () -> {
          Metric metric = ModelCodec.readMetric(in);
          summary.moments().put(metric, new RankMoments(metric, in.readDoubles()));
        });
    summary.edges().addAll(ModelCodec.readEdges(in));
    PeerDataChecks.check(summary.edges(), summary.tree());
    return new Partial(progress, summary);
  }

  byte[] encode() {
    AvroWriter out = StoredFormat.start();
    ProgressCodec.write(out, progress);
    TreeCodec.write(out, summary.tree());
    out.writeList(
        summary.moments().entrySet(),
        entry -> {
          ModelCodec.writeMetric(out, entry.getKey());
          out.writeDoubles(entry.getValue().numbers());
        });
    ModelCodec.writeEdges(out, summary.edges());
    return out.toBytes();
  }

  /** Adds another partition's, into this one's summary. */
  Partial plus(Partial other) {
    summary.add(other.summary);
    return new Partial(progress.plus(other.progress), summary);
  }
}
