package io.rankgrove.merge.internal.topology;

import org.apache.kafka.streams.processor.api.ProcessingContext;

/**
 * Asks for a commit within 80 ms, when somebody may be waiting for it and the {@link CommitPace}
 * allows. Otherwise the longer commit interval applies, since a commit costs as much as merging
 * several fragments.
 */
final class CommitRequests {
  private static final long SOON_MS = 80;

  private final ProcessingContext context;
  private final TaskTimers.Alarm request;
  private final CommitPace pace = CommitPace.ofThisThread();
  private long commitsWhenAsked;

  CommitRequests(ProcessingContext context, TaskTimers timers) {
    this.context = context;
    request = timers.alarm(this::commitIfStillWanted);
  }

  /** At a round time, so that one commit serves all of a thread's tasks. */
  void soon() {
    commitsWhenAsked = pace.commits();
    request.ringBy((context.currentSystemTimeMs() / SOON_MS + 1) * SOON_MS);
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
