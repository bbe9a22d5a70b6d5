package io.rankgrove.merge.internal.topology;

import io.rankgrove.model.Outcome;
import io.rankgrove.model.RejectReason;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Hears of each fragment once its outcome is committed. Called on the merger's threads. */
@FunctionalInterface
public interface MergeListener {

  /**
   * Must be quick and must not throw.
   *
   * @param reason null unless it was rejected
   * @param sinceArrival from the broker's receiving it until queries could see it
   */
  void committed(Outcome outcome, @Nullable RejectReason reason, Duration sinceArrival);

  /** A fragment was read back after a restart or a move, because no checkpoint had covered it. */
  default void replayed() {}
}
