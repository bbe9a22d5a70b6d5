package io.rankgrove.model.internal.alerts;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One episode of a job, as far as it has come. Times are since the epoch.
 *
 * @param id the same from its start to its end, and that of no other episode
 * @param ranks the ranks to look at, ascending
 * @param path where they are, or lose their time; empty if that is not known
 * @param sinceMs when the trouble began
 * @param raisedMs when it was found
 * @param untilMs when it was over; null while it lasts
 * @param message the evidence, in a sentence
 */
public record Alert(
    String id,
    String job,
    AlertKind kind,
    List<Integer> ranks,
    List<String> path,
    long sinceMs,
    long raisedMs,
    @Nullable Long untilMs,
    String message) {

  public boolean isOpen() {
    return untilMs == null;
  }

  Alert endedAt(long timeMs) {
    return new Alert(
        id, job, kind, ranks, path, sinceMs, raisedMs, Math.max(sinceMs, timeMs), message);
  }
}
