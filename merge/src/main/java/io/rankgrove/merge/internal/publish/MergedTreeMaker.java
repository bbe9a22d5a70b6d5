package io.rankgrove.merge.internal.publish;

import io.rankgrove.merge.internal.publish.TopPaths.TopPath;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.base.TextMaps;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.merge.ReservedMetadata;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.model.internal.summary.MemoryAllowance;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.MergedTree.MergedMetric;
import io.rankgrove.schemas.internal.MergedTreeCodec;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Turns the partials of all partitions into the record that consumers see. If the paths of any are
 * missing, the tree has none, since statistics over some of the ranks would mislead.
 *
 * @param statusOf judges the sum of the partitions' progress
 */
public record MergedTreeMaker(Function<JobProgress, JobStatus> statusOf, long version, long nowMs) {
  /**
   * A tree as the payloads of its chunks.
   *
   * @param omission why it has no paths, or empty
   * @param lackedMemory whether a larger allowance might give it paths
   */
  public record Made(
      JobStatus status,
      Deque<byte[]> payloads,
      MergedTreeCodec.Layout layout,
      List<TopPath> top,
      String omission,
      boolean lackedMemory) {}

  /** Uses the partials up. A fault in them, or a lack of memory, becomes a warning in the tree. */
  public Made make(StoredPartials stored, MemoryAllowance memory) {
    JobProgress progress = JobProgress.NONE;
    List<Partial> partials = new ArrayList<>();
    try {
      for (Deque<byte[]> payloads : stored.payloads()) {
        Partial partial = Partial.open(payloads, memory);
        progress = progress.plus(partial.progress());
        partials.add(partial);
      }
      JobStatus status = status(progress);
      for (Partial partial : partials) {
        if (!partial.omission().isEmpty()) {
          return withoutPaths(status, partial.omission(), false);
        }
      }
      stored.requireAllRead(memory);
      return withPaths(status, partials, memory);
    } catch (CancellationException e) {
      throw e;
    } catch (RuntimeException | OutOfMemoryError e) {
      partials.clear();
      stored.payloads().forEach(Deque::clear);
      return withoutPaths(
          status(progress), Omissions.explain(e), e instanceof MemoryAllowance.ExceededException);
    }
  }

  /** For when not even the partials' progress can be added up. */
  public Made failed(Throwable cause) {
    return withoutPaths(statusOf.apply(JobProgress.NONE), Omissions.explain(cause), false);
  }

  private Made withPaths(JobStatus status, List<Partial> partials, MemoryAllowance memory) {
    PathMerge paths = new PathMerge(partials.stream().map(each -> each.paths().get()).toList());
    PayloadWriter payloads = new PayloadWriter(memory);
    MergedTreeCodec.Encoder tree =
        new MergedTreeCodec.Encoder(
            head(status, paths.warnings(), paths.metrics()), payloads::write);
    TopPaths top = new TopPaths(status, paths.metrics());
    paths.forEachPath(
        path -> {
          tree.add(path);
          top.add(path);
        });
    MergedTreeCodec.Layout layout = tree.finish(paths.calls());
    return new Made(status, payloads.finish(), layout, top.result(), "", false);
  }

  private Made withoutPaths(JobStatus status, String omission, boolean lackedMemory) {
    PayloadWriter payloads = new PayloadWriter(new MemoryAllowance(Long.MAX_VALUE));
    payloads.write(MergedTreeCodec.encode(head(status, List.of(omission), List.of())));
    return new Made(
        status,
        payloads.finish(),
        MergedTreeCodec.Layout.WITHOUT_PATHS,
        List.of(),
        omission,
        lackedMemory);
  }

  private MergedTree head(JobStatus status, List<String> warnings, List<MergedMetric> metrics) {
    return new MergedTree(
        status.job(),
        version,
        status.state(),
        status.rankCount(),
        status.missingRanks(),
        status.updatedMs(),
        nowMs,
        status.parameters(),
        metadata(status),
        Stream.concat(status.warnings().stream(), warnings.stream()).toList(),
        metrics,
        List.of(),
        List.of());
  }

  /** The tree keeps the name that the job was sent under, as its records' keys do. */
  private JobStatus status(JobProgress progress) {
    JobStatus status = statusOf.apply(progress);
    String name = progress.edits().nameOr(status.job());
    return name.equals(status.job())
        ? status
        : status.with(
            status.job(),
            status.state(),
            TextMaps.unite(status.metadata(), Map.of(ReservedMetadata.NAME, name)));
  }

  /** A consumer tells the latest run of a name by its start. */
  private static Map<String, String> metadata(JobStatus status) {
    return JobSelector.namesRuns(status.job())
            || status.metadata().containsKey(ReservedMetadata.NAME)
        ? TextMaps.unite(
            status.metadata(), Map.of(ReservedMetadata.STARTED, "" + status.startedMs()))
        : status.metadata();
  }
}
