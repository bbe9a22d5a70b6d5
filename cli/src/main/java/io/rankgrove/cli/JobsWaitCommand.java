package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.model.JobState;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.AwaitedJob;
import io.rankgrove.remote.AwaitedJob.Sighting;
import io.rankgrove.remote.AwaitedJob.Source;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.views.option.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "wait",
    description = "Wait until every rank of a job has sent its last fragment, or one has failed.",
    footerHeading = "%nThe job need not exist yet.%n%nExamples:%n",
    footer = {
      "  rankgrove jobs wait run1 && rankgrove show job:run1",
      "  rankgrove jobs wait run1 --timeout 2h --fail-on-stall"
    })
final class JobsWaitCommand implements Subcommand {
  private static final Duration POLL = Duration.ofMillis(250);

  /** Even a merger that keeps up needs a moment. */
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(5);

  private static final Set<String> STUCK = Set.of(JobState.STALLED.word(), JobState.HUNG.word());

  @ParentCommand JobsCommand jobs;
  @Mixin ServerOption server;

  @Parameters(paramLabel = "NAME", description = "The job; of several runs, the latest.")
  String job;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "Give up after this long, such as 30s or 2h (default: never).")
  @Nullable Duration timeout;

  @Option(names = "--fail-on-stall", description = "Give up when the job is stalled or hung.")
  boolean failOnStall;

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    JobsClient client = jobs.client(server);
    AwaitedJob awaited = jobs.chosen(server).servers().await(job);
    long startNs = System.nanoTime();
    String stateTold = "";
    Optional<JobSummary> before = Optional.empty();
    while (true) {
      Optional<Sighting> sighting = awaited.find();
      Optional<JobSummary> found = sighting.map(Sighting::summary);
      if (before.isPresent() && hasLeftItsName(before.get(), found, client)) {
        // Its name would now mean an earlier run, or none.
        job = before.get().sentAs();
        awaited = jobs.chosen(server).servers().await(job);
        before = Optional.empty();
        continue;
      }
      Source source = sighting.map(Sighting::source).orElse(Source.USUAL_SERVER);
      if (source == Source.USUAL_SERVER && found.filter(this::endsTheWait).isPresent()) {
        found = Optional.of(onceMerged(client, startNs));
      }
      before = source == Source.USUAL_SERVER ? found : Optional.empty();
      String state = found.map(JobSummary::state).orElse("not known yet");
      String news =
          "'"
              + found.map(JobSummary::job).orElse(job)
              + "' is "
              + state
              + found.map(JobsWaitCommand::detail).orElse("");
      if (state.equals(JobState.COMPLETE.word())) {
        terminal.say("Job " + news + ".");
        return ExitCode.SUCCESS;
      }
      if (state.equals(JobState.FAILED.word())) {
        throw new OperationFailedException(
            "'" + found.orElseThrow().job() + "'" + detail(found.orElseThrow()));
      }
      if (source == Source.SAVED_JOB || (failOnStall && STUCK.contains(state))) {
        throw new OperationFailedException("job " + news);
      }
      if (timeout != null
          && Duration.ofNanos(System.nanoTime() - startNs).compareTo(timeout) >= 0) {
        throw new OperationFailedException(
            "after " + Durations.describe(timeout) + ", job " + news);
      }
      if (!state.equals(stateTold)) {
        terminal.say("Job " + news + "; waiting...");
        stateTold = state;
      }
      Thread.sleep(POLL.toMillis());
    }
  }

  private static boolean hasLeftItsName(
      JobSummary before, Optional<JobSummary> found, JobsClient client)
      throws InterruptedException {
    return found.filter(now -> now.job().equals(before.job())).isEmpty()
        && client
            .find(before.sentAs())
            .filter(now -> now.sentAs().equals(before.sentAs()) && !now.job().equals(before.job()))
            .isPresent();
  }

  private boolean endsTheWait(JobSummary found) {
    return !found.state().equals(JobState.RUNNING.word())
        && (failOnStall || !STUCK.contains(found.state()));
  }

  /** The run that has ended may be an earlier one, while the latest is in the backlog. */
  private JobSummary onceMerged(JobsClient client, long startNs)
      throws IOException, InterruptedException {
    Duration left =
        timeout == null ? Duration.ofDays(1) : timeout.minusNanos(System.nanoTime() - startNs);
    return client
        .findOnceMerged(job, Collections.max(List.of(left, LEAST_PATIENCE)))
        .orElseThrow(
            () ->
                new OperationFailedException(
                    "the merger is still behind, so a later run of '%s' may be waiting; name the run, or wait longer"
                        .formatted(job)));
  }

  private static String detail(JobSummary job) {
    return job.warnings().isEmpty() ? "" : ": " + String.join("; ", job.warnings());
  }
}
