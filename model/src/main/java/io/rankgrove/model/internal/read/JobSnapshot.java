package io.rankgrove.model.internal.read;

import io.rankgrove.model.Field;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Metric;
import io.rankgrove.model.internal.base.Interruption;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.tree.CallTree;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * An open job: each part is consistent in itself, and each rank is in one part.
 *
 * @param live whether it is a job of the pipeline, whose state and age mean something
 */
public record JobSnapshot(JobStatus status, boolean live, List<JobPart> parts)
    implements AutoCloseable {

  /**
   * Gives each rank once, with bookmarks resolved, layers added up, and the other of inclusive and
   * exclusive derived. Only one rank is in memory at a time. May be called only once.
   *
   * @param tree a merged tree that gains the nodes of the ranks as they are given
   */
  public void forEachRank(CallTree tree, Consumer<ResolvedRank> action) {
    forEachRank(tree, metric -> true, action);
  }

  /** The same, but a metric that is not wanted may come with its fields and no cells. */
  public void forEachRank(CallTree tree, Predicate<Metric> wanted, Consumer<ResolvedRank> action) {
    forEachRank(tree, wanted, field -> true, action);
  }

  /** The same, where only the numbers of some fields must last beyond {@link #close}. */
  public void forEachRank(
      CallTree tree,
      Predicate<Metric> wanted,
      Predicate<Field> kept,
      Consumer<ResolvedRank> action) {
    for (JobPart part : parts) {
      RankResolver resolver = new RankResolver(part.dictionary(), tree, wanted);
      part.forEachRank(
          (metric, field) -> kept.test(field) && resolver.mayNeed(metric),
          rank -> {
            Interruption.check();
            action.accept(resolver.resolve(rank));
          });
    }
  }

  /** That of all parts together. */
  public HistoryExtent historyExtent() {
    return parts.stream()
        .map(part -> part.marks().history())
        .reduce(HistoryExtent.NONE, HistoryExtent::plus);
  }

  @Override
  public void close() {
    parts.forEach(JobPart::close);
  }
}
