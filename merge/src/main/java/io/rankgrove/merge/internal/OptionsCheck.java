package io.rankgrove.merge.internal;

import io.rankgrove.model.BadInputException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.streams.processor.StateRestoreListener;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a task from merging until the instance's options have been compared with the group's. Every
 * task ends a restoration after its instance has joined or rejoined, and before its first record.
 * Pausing Kafka Streams would be simpler, but that fails in 4.4.0 where there are standby tasks.
 */
final class OptionsCheck implements StateRestoreListener {
  private static final Duration RETRY_AFTER = Duration.ofMillis(100);

  private final GroupMembership membership;
  private final BuildCheck builds;
  private volatile @Nullable BadInputException refusal;
  private volatile boolean stopping;

  /** Kafka Streams takes one listener, so this one calls the other check. */
  OptionsCheck(GroupMembership membership, BuildCheck builds) {
    this.membership = membership;
    this.builds = builds;
  }

  /** Why a task was failed, if one was. */
  Optional<Throwable> refusal() {
    return builds.refusal().or(() -> Optional.ofNullable(refusal));
  }

  /** Ends any wait for Kafka. */
  void stop() {
    stopping = true;
  }

  @Override
  public void onRestoreEnd(TopicPartition changelog, String store, long restored) {
    try {
      while (!stopping && !tryCheck()) {
        Thread.sleep(RETRY_AFTER.toMillis());
      }
    } catch (BadInputException e) {
      refusal = e;
      throw e;
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    }
  }

  @Override
  public void onRestoreStart(TopicPartition changelog, String store, long from, long to) {
    builds.beforeReading(changelog);
  }

  @Override
  public void onBatchRestored(TopicPartition changelog, String store, long to, long restored) {}

  /** An instance that is out of the group passes, since Kafka refuses its commits. */
  private boolean tryCheck() throws InterruptedException {
    try {
      membership.checkOptions();
      return true;
    } catch (ExecutionException kafkaIsAway) {
      return false;
    }
  }
}
