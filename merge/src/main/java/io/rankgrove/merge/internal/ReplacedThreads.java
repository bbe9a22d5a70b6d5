package io.rankgrove.merge.internal;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes failed stream threads out of the group. Kafka Streams leaves them in it and gives their
 * successors other numbers, so all merging would stand still until their sessions end.
 */
final class ReplacedThreads {
  private static final Logger LOG = LoggerFactory.getLogger(ReplacedThreads.class);
  private static final Pattern NUMBER = Pattern.compile("-StreamThread-(\\d+)$");
  private static final Duration ENDS_WITHIN = Duration.ofSeconds(8);

  private final GroupMembership membership;
  private @Nullable Thread latestRemoval;

  ReplacedThreads(GroupMembership membership) {
    this.membership = membership;
  }

  /**
   * Called by a thread before it is replaced. It waits for the removal before its own, since its
   * successor may get the number of that thread, and would be removed instead.
   */
  synchronized void removeOnceEnded() {
    Thread failed = Thread.currentThread();
    Matcher number = NUMBER.matcher(failed.getName());
    if (!number.find()) {
      return;
    }
    try {
      if (latestRemoval != null) {
        latestRemoval.join();
      }
    } catch (InterruptedException e) {
      failed.interrupt();
      return;
    }
    Thread removal =
        new Thread(() -> remove(failed, Integer.parseInt(number.group(1))), "rankgrove-removal");
    removal.setDaemon(true);
    removal.start();
    latestRemoval = removal;
  }

  private void remove(Thread failed, int number) {
    try {
      failed.join(ENDS_WITHIN.toMillis());
      if (!failed.isAlive()) {
        membership.removeThread(number);
      }
    } catch (ExecutionException | InterruptedException e) {
      LOG.debug("{} stays in the group until its session ends", failed.getName(), e);
    }
  }
}
