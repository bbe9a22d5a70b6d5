package io.rankgrove.merge.internal.topology;

import org.apache.kafka.streams.processor.api.ProcessingContext;

/**
 * Asks for a commit within 80 ms, when somebody may be waiting for it. Otherwise the longer commit
 * interval applies, since a commit costs as much as merging several fragments.
 */
final class CommitRequests {
  private static final long SOON_MS = 80;

  private final TaskTimers timers;
  private final TaskTimers.Alarm request;

  CommitRequests(ProcessingContext context, TaskTimers timers) {
    this.timers = timers;
    request = timers.alarm(context::commit);
  }

  /** At a round time, so that one commit serves all of a thread's tasks. */
  void soon() {
    request.ringBy((timers.nowMs() / SOON_MS + 1) * SOON_MS);
  }
}
