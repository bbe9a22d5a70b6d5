package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.views.option.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** The subcommands of {@code jobs} that change a job after it was sent. */
abstract class JobsEditCommand implements Subcommand {
  @ParentCommand JobsCommand jobs;

  @Mixin ServerOption server;

  @Parameters(
      index = "0",
      paramLabel = "NAME",
      description = "The job; of several runs, the latest.")
  String job;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long to wait for the merger (default: 1m).")
  Duration timeout = Duration.ofMinutes(1);

  abstract List<JobSummary> edit(JobsClient client) throws InterruptedException;

  abstract String describe(JobSummary edited);

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    List<JobSummary> edited = edit(jobs.client(server));
    if (edited.isEmpty()) {
      throw new OperationFailedException(
          "the change of job '%s' is stored but not yet applied after %s; it will be once the merger has caught up"
              .formatted(job, Durations.describe(timeout)));
    }
    edited.forEach(one -> terminal.say(describe(one)));
    return ExitCode.SUCCESS;
  }

  @Command(
      name = "pin",
      description = "Keep a job from expiring, or several that a pattern stands for.",
      footerHeading = "%nExamples:%n",
      footer = {"  rankgrove jobs pin run1", "  rankgrove jobs pin 'solver@*'"})
  static final class Pin extends JobsEditCommand {
    @Override
    List<JobSummary> edit(JobsClient client) throws InterruptedException {
      return client.pin(job, true, timeout);
    }

    @Override
    String describe(JobSummary edited) {
      return "Pinned job '" + edited.job() + "'.";
    }
  }

  @Command(
      name = "unpin",
      description = "Let jobs expire again. One that is old enough goes within a minute.",
      footerHeading = "%nExample:%n",
      footer = "  rankgrove jobs unpin run1")
  static final class Unpin extends JobsEditCommand {
    @Override
    List<JobSummary> edit(JobsClient client) throws InterruptedException {
      return client.pin(job, false, timeout);
    }

    @Override
    String describe(JobSummary edited) {
      return "Unpinned job '" + edited.job() + "'.";
    }
  }

  @Command(
      name = "rename",
      description =
          "Give a job another name. A recorder's run goes on; any other job takes no more data.",
      footerHeading = "%nExample:%n",
      footer = "  rankgrove jobs rename solver@prev baseline")
  static final class Rename extends JobsEditCommand {
    @Parameters(index = "1", paramLabel = "NEW", description = "A name that no job has.")
    String name;

    @Override
    List<JobSummary> edit(JobsClient client) throws InterruptedException {
      return client.rename(job, name, timeout);
    }

    @Override
    String describe(JobSummary edited) {
      return "The job that was sent as '%s' is now called '%s'."
          .formatted(edited.sentAs(), edited.job());
    }
  }

  @Command(
      name = "set",
      description =
          "Give a job parameters, or several that a pattern stands for. They take the place of those that it sends.",
      footerHeading = "%nExamples:%n",
      footer = {
        "  rankgrove jobs set run1 size=128 compiler=gcc",
        "  rankgrove jobs set 'solver@*' size="
      })
  static final class SetParameters extends JobsEditCommand {
    @Parameters(
        index = "1..*",
        arity = "1..*",
        paramLabel = "KEY=VALUE",
        description = "A parameter. An empty value removes it.")
    List<String> parameters;

    @Override
    List<JobSummary> edit(JobsClient client) throws InterruptedException {
      for (String parameter : parameters) {
        if (parameter.indexOf('=') < 1) {
          throw new BadInputException(
              "'" + parameter + "' is no parameter; write KEY=VALUE, as in size=128");
        }
      }
      return client.setParameters(job, parameters, timeout);
    }

    @Override
    String describe(JobSummary edited) {
      return "Job '%s' has the parameters %s."
          .formatted(edited.job(), new TreeMap<>(edited.parameters()));
    }
  }
}
