package io.rankgrove.merge.internal;

import static java.util.Objects.requireNonNull;

import io.rankgrove.merge.internal.topology.NotReadyException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells when all instances have merged what Kafka held at some time. One thread asks Kafka for any
 * number of callers, and only while there are some. Thread-safe.
 */
public final class CatchUp {
  private static final Logger LOG = LoggerFactory.getLogger(CatchUp.class);
  private static final Duration ASK_EVERY = Duration.ofMillis(100);

  private final CompletableFuture<InputTopics> topics;
  private final BlockingQueue<Waiter> arrived = new LinkedBlockingQueue<>();
  private final List<Waiter> waiting = new ArrayList<>();
  private final Thread asker = new Thread(this::askUntilClosed, "rankgrove-catch-up");
  private volatile boolean closed;

  private static final class Waiter {
    final CompletableFuture<Boolean> inTime = new CompletableFuture<>();
    final long deadlineNs;
    @Nullable Map<TopicPartition, Long> ends;

    Waiter(Duration timeout) {
      deadlineNs = System.nanoTime() + timeout.toNanos();
    }
  }

  CatchUp(CompletableFuture<InputTopics> topics) {
    this.topics = topics;
    asker.setDaemon(true);
    asker.start();
  }

  /**
   * Whether all that Kafka holds now was merged in time. Kafka is asked at least once. Earlier
   * calls complete first, on a thread that must not be blocked.
   */
  public CompletableFuture<Boolean> within(Duration timeout) {
    Waiter waiter = new Waiter(timeout);
    arrived.add(waiter);
    if (closed) {
      waiter.inTime.complete(false);
    }
    return waiter.inTime;
  }

  /** Each partition's first offset that is not merged. */
  public Map<TopicPartition, Long> merged() throws InterruptedException {
    try {
      return topics.get().merged();
    } catch (ExecutionException e) {
      throw new NotReadyException("Kafka does not answer", e);
    }
  }

  void close() {
    closed = true;
    asker.interrupt();
  }

  private void askUntilClosed() {
    try {
      Throwable failure = null;
      while (true) {
        try {
          // Here, because logging can fail too while the heap is full.
          if (failure != null) {
            LOG.warn("Could not tell how far the merger is; trying again", failure);
            failure = null;
          }
          serveWaiters();
        } catch (RuntimeException | Error e) {
          failure = e;
        }
        Thread.sleep(ASK_EVERY.toMillis());
      }
    } catch (InterruptedException e) {
      arrived.drainTo(waiting);
      waiting.forEach(waiter -> waiter.inTime.complete(false));
    }
  }

  private void serveWaiters() throws InterruptedException {
    if (waiting.isEmpty()) {
      waiting.add(arrived.take());
    }
    arrived.drainTo(waiting);
    try {
      ask();
    } finally {
      long nowNs = System.nanoTime();
      waiting.stream()
          .filter(waiter -> nowNs - waiter.deadlineNs >= 0)
          .forEach(waiter -> waiter.inTime.complete(false));
      waiting.removeIf(waiter -> waiter.inTime.isDone());
    }
  }

  private void ask() throws InterruptedException {
    if (!topics.isDone()) {
      return;
    }
    try {
      Map<TopicPartition, Long> ends = null;
      for (Waiter waiter : waiting) {
        if (waiter.ends == null) {
          ends = ends == null ? topics.get().ends() : ends;
          waiter.ends = ends;
        }
      }
      Map<TopicPartition, Long> merged = topics.get().merged();
      for (Waiter waiter : waiting) {
        if (InputTopics.countBetween(merged, requireNonNull(waiter.ends)) > 0) {
          break;
        }
        waiter.inTime.complete(true);
      }
    } catch (ExecutionException | KafkaException e) {
      LOG.debug("Kafka did not answer", e);
    }
  }
}
