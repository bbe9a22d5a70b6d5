package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.cli.internal.remote.JobsClient;
import io.rankgrove.model.JobState;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.views.option.Durations;
import java.time.Duration;
import java.util.Optional;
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

  @ParentCommand JobsCommand jobs;
  @Mixin ServerOption server;

  @Parameters(paramLabel = "NAME", description = "The job; of several runs, the latest.")
  String job;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "Give up after this long, such as 30s or 2h (default: never).")
  @Nullable Duration timeout;

  @Option(names = "--fail-on-stall", description = "Give up when the job is stalled.")
  boolean failOnStall;

  @Override
  public int run(Terminal terminal) throws InterruptedException {
    JobsClient client = jobs.client(server);
    long startNs = System.nanoTime();
    String stateTold = "";
    while (true) {
      Optional<JobSummary> found = client.find(job);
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
      if (failOnStall && state.equals(JobState.STALLED.word())) {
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

  private static String detail(JobSummary job) {
    return job.warnings().isEmpty() ? "" : ": " + String.join("; ", job.warnings());
  }
}
