package io.rankgrove.intake.watch;

import io.rankgrove.intake.IntakeReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What watch tells its user. It looks every second for days, so it says each thing once. */
final class WatchLog {
  private final WatchListener listener;
  private final Set<Object> told = new HashSet<>();
  private final Set<String> jobs = new HashSet<>();
  private final Set<String> obstacles = new HashSet<>();
  private boolean found;
  private boolean badInput;
  private long applied;
  private long repeated;
  private long rejected;
  private boolean pending;

  WatchLog(WatchListener listener) {
    this.listener = listener;
  }

  void add(IntakeReport report) {
    if (!obstacles.isEmpty()) {
      listener.say("Sending now works.");
      obstacles.clear();
    }
    applied += report.applied();
    repeated += report.repeated();
    rejected += report.rejected();
    pending |= report.pending() > 0;
    for (IntakeReport.Rejected why : report.rejections()) {
      problem(
          List.of(why.job(), why.reason()),
          "job '%s' rejected a record of rank %s: %s; 'rankgrove rejected' lists any more"
              .formatted(why.job(), why.rank(), why.message()));
    }
  }

  void forwarding(String job) {
    found = true;
    if (jobs.add(job)) {
      listener.sendingSegmentsTo(job);
    }
  }

  void reading(Path directory, String job, List<String> notes) {
    found = true;
    if (told.add(List.of(directory, job))) {
      listener.say("Sending the profiles in " + directory + " to job:" + job);
      notes.forEach(note -> listener.say("  " + note));
    }
  }

  void warn(String message) {
    listener.warn(message);
  }

  /** Tells of input that cannot be used. */
  void problem(String message) {
    badInput = true;
    listener.warn(message);
  }

  /** Tells of input that cannot be used, unless that was done for this subject. */
  void problem(Object subject, String message) {
    if (told.add(subject)) {
      problem(message);
    }
  }

  String describe(Throwable failure) {
    return listener.describe(failure);
  }

  void cannotRemove(Path segment, IOException failure) {
    if (told.add(segment.resolveSibling("."))) {
      listener.warn(
          "cannot remove segments that are sent (%s); they stay, and the next watch sends them again, which changes nothing"
              .formatted(listener.describe(failure)));
    }
  }

  /** Tells why a pass failed, unless that is known and nothing has been sent since. */
  void waiting(String why) {
    if (obstacles.add(why)) {
      listener.warn(why + "; watch keeps trying");
    }
  }

  /** Sums up, and returns whether all input could be used. */
  boolean conclude() {
    if (!found && !badInput) {
      listener.say("Found no records in segments, and no profile of a known format.");
    }
    listener.say(
        "Fragments: %s merged, %s repeated, %s rejected%s."
            .formatted(
                applied,
                repeated,
                rejected,
                pending ? "; more were stored without waiting for the merger" : ""));
    return !badInput;
  }
}
