package io.rankgrove.model.internal.verdict;

import java.util.List;

/**
 * Ranks that have stayed in one waiting call, and why.
 *
 * @param ranks the cause, ascending; empty if none is known
 * @param waitingRanks those that wait because of it
 * @param path where the cause is, or where the ranks wait if that is not known
 * @param lastedMs for how long, at least, all of the waiting ranks have waited
 * @param message one sentence on who waits for whom, without the time
 */
public record Holdup(
    Kind kind,
    List<Integer> ranks,
    List<Integer> waitingRanks,
    List<String> path,
    long lastedMs,
    String message) {
  static final long LONG_WAIT_MS = 30_000;

  public enum Kind {
    /** All others wait for ranks that do not wait, and may still go on. */
    HELD_UP,
    /** Ranks wait for each other in a cycle. */
    DEADLOCK,
    /** Ranks wait for some that have finished, or that wait in another call. */
    NEVER_ENTERED,
    /** Every rank waits, and their calls do not say for whom. */
    ALL_WAITING
  }

  /** Whether it is more than a long step: its calls show that it cannot end, or it has lasted. */
  public boolean isSerious() {
    return (isHang() && !ranks.isEmpty()) || lastedMs >= LONG_WAIT_MS;
  }

  /** Whether no rank can make progress. */
  public boolean isHang() {
    return kind != Kind.HELD_UP;
  }
}
