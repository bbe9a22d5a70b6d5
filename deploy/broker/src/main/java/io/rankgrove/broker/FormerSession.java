package io.rankgrove.broker;

import java.lang.reflect.Field;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.controller.QuorumController;

/**
 * Ends the session that the broker had before a crash. A controller refuses a broker while such a
 * session lasts, and ours never run out. The lock on the directory shows that its holder is gone.
 */
final class FormerSession {
  private static final Duration RETRY_AFTER = Duration.ofMillis(20);

  private FormerSession() {}

  /** Returns at once. The work is done on the controller's thread, as soon as that is active. */
  static void end(QuorumController controller) {
    controller.appendControlEvent(
        "endFormerSession",
        () -> {
          if (controller.isActive()) {
            sessionsOf(controller).clear();
          } else {
            CompletableFuture.delayedExecutor(RETRY_AFTER.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> end(controller));
          }
        });
  }

  /** Kafka has no public way to them. */
  private static Map<?, ?> sessionsOf(QuorumController controller) {
    Object holder = controller;
    try {
      for (String name :
          new String[] {"clusterControl", "heartbeatManager", "tracker", "contactTimes"}) {
        Field field = holder.getClass().getDeclaredField(name);
        field.setAccessible(true);
        holder = field.get(holder);
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this version of Kafka keeps its brokers' sessions elsewhere", e);
    }
    return (Map<?, ?>) holder;
  }
}
