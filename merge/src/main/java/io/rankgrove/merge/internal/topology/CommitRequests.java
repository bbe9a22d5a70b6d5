package io.rankgrove.merge.internal.topology;

import org.apache.kafka.streams.processor.api.ProcessingContext;

/**
 * Asks for commits, as the {@link CommitPace} allows. A commit costs as much as merging several
 * fragments, and Kafka Streams' own interval would add its commits to those that were asked for.
 * Here any commit answers all requests.
 */
final class CommitRequests {
  private static final long SOON_MS = 80;

  /** Senders are held back once their records have not been committed for a second. */
  private static final long IN_TIME_MS = 600;

  private final ProcessingContext context;
  private final TaskTimers.Alarm request;
  private final CommitPace pace = CommitPace.ofThisThread();
  private long commitsWhenAsked;

  CommitRequests(ProcessingContext context, TaskTimers timers) {
    this.context = context;
    request = timers.alarm(this::commitIfStillWanted);
  }

  /** For output that somebody may wait for. At a round time, so one commit serves all tasks. */
  void soon() {
    by((context.currentSystemTimeMs() / SOON_MS + 1) * SOON_MS);
  }

  /** For any record that was read. A backlog goes faster with fewer commits. */
  void inTime(boolean isOfBacklog) {
    by(context.currentSystemTimeMs() + (isOfBacklog ? 2 : 1) * IN_TIME_MS);
  }

  private void by(long dueMs) {
    if (commitsWhenAsked == pace.commits()) {
      request.ringBy(dueMs);
    } else {
      commitsWhenAsked = pace.commits();
      request.ringAt(dueMs);
    }
  }

  private void commitIfStillWanted() {
    if (pace.commits() != commitsWhenAsked) {
      return;
    }
    if (System.currentTimeMillis() < pace.restsUntilMs()) {
      request.ringBy(pace.restsUntilMs());
    } else {
      context.commit();
    }
  }
}
