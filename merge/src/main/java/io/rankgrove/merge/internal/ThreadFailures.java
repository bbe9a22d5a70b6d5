package io.rankgrove.merge.internal;

import io.rankgrove.merge.internal.topology.JobFailures;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.RetriableException;

/**
 * Decides whether to replace a failed stream thread with one that starts from the last commit.
 * Kafka does not mark every transient fault as retriable: a commit that times out in a restarted
 * broker gets an "unexpected error". So a fault is fatal only if it keeps recurring.
 */
final class ThreadFailures {
  private static final int TOLERATED = 3;
  private static final Duration WINDOW = Duration.ofMinutes(10);

  private final LongSupplier clockNs;
  private final Deque<Long> unexplainedNs = new ArrayDeque<>();

  ThreadFailures(LongSupplier clockNs) {
    this.clockNs = clockNs;
  }

  synchronized boolean isFinal(Throwable failure) {
    List<Throwable> causes =
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause).toList();

    if (causes.stream().anyMatch(ThreadFailures::passesByItself)) {
      return false;
    }
    long nowNs = clockNs.getAsLong();
    unexplainedNs.removeIf(thenNs -> nowNs - thenNs > WINDOW.toNanos());
    unexplainedNs.add(nowNs);
    return unexplainedNs.size() > TOLERATED;
  }

  /**
   * A broker that is away for long, or a commit that lost a race with a rebalance or a time-out, or
   * a job that will be set aside.
   */
  private static boolean passesByItself(Throwable cause) {
    return cause instanceof JobFailures.Attributed
        || cause instanceof RetriableException
        || cause instanceof ApplicationRecoverableException
        || cause instanceof InvalidTxnStateException;
  }
}
