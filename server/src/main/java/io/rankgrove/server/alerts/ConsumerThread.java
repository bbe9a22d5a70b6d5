package io.rankgrove.server.alerts;

import io.rankgrove.merge.internal.topology.NotReadyException;
import java.time.Duration;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a loop over a consumer, and after a failure starts it again with a new one. */
final class ConsumerThread implements AutoCloseable {

  private static final Logger LOG = LoggerFactory.getLogger(ConsumerThread.class);

  private static final Duration TRY_EVERY = Duration.ofMillis(200);
  private static final Duration REST_AFTER_FAILURE = Duration.ofSeconds(5);
  private static final Duration CLOSE_WITHIN = Duration.ofSeconds(1);

  interface Loop {
    void run(Consumer<byte[], byte[]> consumer) throws InterruptedException;
  }

  private final Thread thread;

  /** The supplier throws {@link NotReadyException} until the topics exist. */
  ConsumerThread(String name, Supplier<Consumer<byte[], byte[]>> connection, Loop loop) {
    thread = new Thread(() -> keepRunning(connection, loop), name);
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() {
    thread.interrupt();
    try {
      thread.join(CLOSE_WITHIN.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void keepRunning(Supplier<Consumer<byte[], byte[]>> connection, Loop loop) {
    try {
      while (true) {
        try {
          runOnce(connection.get(), loop);
        } catch (NotReadyException e) {
          Thread.sleep(TRY_EVERY.toMillis());
        } catch (RuntimeException | OutOfMemoryError e) {
          // An interruption, which Kafka's clients wrap, ends the sleep before anything is logged.
          Thread.sleep(REST_AFTER_FAILURE.toMillis());
          LOG.warn("The topic of alerts could not be read; trying again: {}", e.toString());
        }
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private static void runOnce(Consumer<byte[], byte[]> consumer, Loop loop)
      throws InterruptedException {
    try {
      loop.run(consumer);
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }
}
