package io.rankgrove.client.internal;

import io.rankgrove.client.MergedTrees;
import io.rankgrove.model.internal.merge.ReservedMetadata;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.schemas.MergedTree;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the changes of the jobs that a user has named. As new runs of a name appear, it moves on to
 * them.
 */
public final class JobFollower {
  private final @Nullable JobSelector selector;

  private final Map<String, JobSelector.Candidate> known = new HashMap<>();

  /** Null follows every job. */
  public JobFollower(@Nullable String jobs) {
    selector = jobs == null ? null : new JobSelector(jobs, List.of());
  }

  public List<MergedTrees.Change> first(Collection<MergedTree> current) {
    return next(
        current.stream()
            .map(tree -> new MergedTrees.Change(tree.job(), Optional.of(tree)))
            .toList());
  }

  public List<MergedTrees.Change> next(List<MergedTrees.Change> changes) {
    if (selector == null) {
      return changes;
    }
    changes.forEach(change -> change.tree().ifPresent(this::remember));
    Set<String> wanted = Set.copyOf(selector.select(known.values()));
    List<MergedTrees.Change> kept =
        changes.stream()
            .filter(
                change ->
                    known.containsKey(change.job())
                        && wanted.contains(known.get(change.job()).job()))
            .toList();
    changes.stream()
        .filter(change -> change.tree().isEmpty())
        .forEach(change -> known.remove(change.job()));
    return kept;
  }

  /** What the job is called now. Its tree keeps the name that it was sent under. */
  public static String nameOf(MergedTree tree) {
    return tree.metadata().getOrDefault(ReservedMetadata.NAME, tree.job());
  }

  private void remember(MergedTree tree) {
    JobSelector.Candidate before = known.get(tree.job());
    long seenMs = before == null ? tree.updatedMs() : before.startedMs();
    // Only the tree of a run says when it began.
    long startedMs = ReservedMetadata.startedMs(tree.metadata(), seenMs);
    known.put(
        tree.job(),
        new JobSelector.Candidate(nameOf(tree), startedMs, tree.parameters(), tree.metadata()));
  }
}
