package io.rankgrove.cli.internal.watch;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Failures;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.query.internal.http.IntakeReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What watch tells its user. It looks every second for days, so it says each thing once. */
final class WatchLog {
  private final Terminal terminal;
  private final Set<Object> told = new HashSet<>();
  private final Set<String> jobs = new HashSet<>();
  private final Set<String> obstacles = new HashSet<>();
  private boolean found;
  private boolean badInput;
  private long applied;
  private long repeated;
  private long rejected;
  private boolean pending;

  WatchLog(Terminal terminal) {
    this.terminal = terminal;
  }

  void add(IntakeReport report) {
    if (!obstacles.isEmpty()) {
      terminal.say("Sending now works.");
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
      terminal.say("Sending segments to job:" + job);
    }
  }

  void reading(Path directory, String job, List<String> notes) {
    found = true;
    if (told.add(List.of(directory, job))) {
      terminal.say("Sending the profiles in " + directory + " to job:" + job);
      notes.forEach(note -> terminal.say("  " + note));
    }
  }

  /** Tells of input that cannot be used. */
  void problem(String message) {
    badInput = true;
    terminal.warn(message);
  }

  /** Tells of input that cannot be used, unless that was done for this subject. */
  void problem(Object subject, String message) {
    if (told.add(subject)) {
      problem(message);
    }
  }

  void cannotRemove(Path segment, IOException failure) {
    if (told.add(segment.resolveSibling("."))) {
      terminal.warn(
          "cannot remove segments that are sent (%s); they stay, and the next watch sends them again, which changes nothing"
              .formatted(Failures.describe(failure)));
    }
  }

  /** Tells why a pass failed, unless that is known and nothing has been sent since. */
  void waiting(String why) {
    if (obstacles.add(why)) {
      terminal.warn(why + "; watch keeps trying");
    }
  }

  /** Sums up, and returns the exit code. */
  int conclude() {
    if (!found && !badInput) {
      terminal.say("Found no records in segments, and no profile of a known format.");
    }
    terminal.say(
        "Fragments: %s merged, %s repeated, %s rejected%s."
            .formatted(
                applied,
                repeated,
                rejected,
                pending ? "; more were stored without waiting for the merger" : ""));
    return badInput ? ExitCode.BAD_INPUT : ExitCode.SUCCESS;
  }
}
