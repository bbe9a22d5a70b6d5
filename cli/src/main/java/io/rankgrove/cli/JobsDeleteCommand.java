package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.views.option.Durations;
import java.io.IOException;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "delete",
    description = "Erase all that a job has sent so far. Later fragments start it afresh.",
    footerHeading = "%nExample:%n",
    footer = "  rankgrove jobs delete run1")
final class JobsDeleteCommand implements Subcommand {
  @ParentCommand JobsCommand jobs;
  @Mixin ServerOption server;

  @Parameters(
      paramLabel = "NAME",
      description = "The job. Of several runs, name one as NAME@RUN, or all as NAME@*.")
  String job;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long to wait for the merger (default: 1m).")
  Duration timeout = Duration.ofMinutes(1);

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    if (!jobs.client(server).delete(job, timeout)) {
      throw new OperationFailedException(
          "the deletion of job '%s' is stored but not yet applied after %s; it will be once the merger has caught up"
              .formatted(job, Durations.describe(timeout)));
    }
    terminal.say("Deleted job '" + job + "'.");
    return ExitCode.SUCCESS;
  }
}
