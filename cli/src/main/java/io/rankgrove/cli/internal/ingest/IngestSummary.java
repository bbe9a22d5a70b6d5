package io.rankgrove.cli.internal.ingest;

import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.intake.ParallelSender;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.views.option.Durations;
import java.time.Duration;

/** Tells the user what became of each profile, and then of them all. */
public final class IngestSummary {
  private static final int REASONS_SHOWN = 5;

  private final String job;
  private final Terminal terminal;
  private int rejected;
  private boolean pending;
  private boolean changed;

  public IngestSummary(String job, Terminal terminal) {
    this.job = job;
    this.terminal = terminal;
  }

  public void add(ParallelSender.Result result) {
    IntakeReport report = result.report();
    terminal.say(result.name() + ": " + outcome(report));
    report.rejections().stream()
        .limit(REASONS_SHOWN)
        .forEach(why -> terminal.say("  rank " + why.rank() + ": " + why.message()));
    if (report.rejected() > REASONS_SHOWN) {
      terminal.say(
          "  and "
              + (report.rejected() - REASONS_SHOWN)
              + " more, which the topic of rejected records has");
    }
    rejected += report.rejected();
    pending |= report.pending() > 0;
    changed |= (report.applied() > 0 && !report.outdated()) || report.removedEarlier();
  }

  /** Throws unless everything was merged. */
  public void conclude(Duration timeout, Intake intake) throws InterruptedException {
    if (rejected > 0) {
      throw new BadInputException(
          "job '%s' rejected %s; the rest, if any, stays in it".formatted(job, records(rejected)));
    }
    if (pending && !timeout.isZero()) {
      throw new OperationFailedException(
          "the data is stored but not yet merged after %s; it will appear in job '%s' once 'rankgrove serve' has caught up"
              .formatted(Durations.describe(timeout), job));
    }
    if (changed && !pending) {
      terminal.say(
          "Ready to query as job:" + (hasLaterRun(intake) ? JobSelector.exactly(job) : job));
    } else if (!pending) {
      terminal.say("Nothing changed in job '" + job + "'; --replace starts it afresh.");
    }
  }

  /** The name alone then stands for that run. */
  private boolean hasLaterRun(Intake intake) throws InterruptedException {
    return intake instanceof JobsClient server
        && server.findIfReadable(job).filter(latest -> !latest.job().equals(job)).isPresent();
  }

  private static String outcome(IntakeReport report) {
    if (report.rejected() > 0) {
      return records(report.rejected()) + " rejected, " + report.applied() + " merged";
    }
    if (report.pending() > 0) {
      return "stored but not yet merged";
    }
    if (report.outdated()) {
      return "left out, as the job has it already or has a later version or snapshot of it";
    }
    if (report.removedEarlier()) {
      return "replaced its earlier version with " + records(report.applied() + report.repeated());
    }
    return report.applied() == 0
        ? "unchanged, already ingested"
        : records(report.applied()) + " merged";
  }

  private static String records(int count) {
    return count + (count == 1 ? " record" : " records");
  }
}
