package io.rankgrove.merge.internal;

import io.rankgrove.model.BadInputException;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StandbyUpdateListener;
import org.apache.kafka.streams.processor.TaskId;
import org.jspecify.annotations.Nullable;

/** Fails a task, active or standby, that would build its store from a truncated changelog. */
final class BuildCheck implements StandbyUpdateListener {
  private final Set<TopicPartition> unbuildable;
  private volatile @Nullable BadInputException refusal;

  BuildCheck(Set<TopicPartition> unbuildable) {
    this.unbuildable = unbuildable;
  }

  /** Why a task was failed, if one was. */
  Optional<Throwable> refusal() {
    return Optional.ofNullable(refusal);
  }

  void beforeReading(TopicPartition changelog) {
    if (unbuildable.contains(changelog)) {
      BadInputException refused = TruncatedChangelogs.cannotBuildFrom(changelog);
      refusal = refused;
      throw refused;
    }
  }

  @Override
  public void onUpdateStart(TopicPartition changelog, String store, long from) {
    beforeReading(changelog);
  }

  @Override
  public void onBatchLoaded(
      TopicPartition changelog, String store, TaskId task, long to, long loaded, long end) {}

  @Override
  public void onUpdateSuspended(
      TopicPartition changelog, String store, long at, long end, SuspendReason reason) {}
}
