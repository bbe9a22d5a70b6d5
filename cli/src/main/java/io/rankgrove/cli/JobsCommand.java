package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Table;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.cli.internal.options.TextOrJson;
import io.rankgrove.cli.internal.remote.JobsClient;
import io.rankgrove.cli.internal.remote.Reply;
import io.rankgrove.model.internal.base.IntegerSet;
import io.rankgrove.server.routes.JobSummary;
import io.rankgrove.views.option.Durations;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "jobs",
    description = "List the jobs with their state and counters; wait for one; delete one.",
    subcommands = {JobsWaitCommand.class, JobsDeleteCommand.class},
    footerHeading = "%nExamples:%n",
    footer = {
      "  rankgrove jobs",
      "  rankgrove jobs --format json",
      "  rankgrove jobs wait run1 --timeout 10m",
      "  rankgrove jobs delete run1"
    })
final class JobsCommand implements Subcommand {
  @Mixin ServerOption server;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  TextOrJson format = TextOrJson.TEXT;

  /** The server that is named before or after the word of a subcommand. */
  JobsClient client(ServerOption ofSubcommand) {
    return new JobsClient(
        (server.isGiven() && !ofSubcommand.isGiven() ? server : ofSubcommand).client());
  }

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    if (format == TextOrJson.JSON) {
      try (Reply reply = server.client().get(JobsClient.JOBS_PATH)) {
        reply.copyTo(terminal.bytes());
      }
      terminal.println("");
      return ExitCode.SUCCESS;
    }
    List<JobSummary> jobs = client(server).list();
    if (jobs.isEmpty()) {
      terminal.say("No jobs yet. Send one with 'rankgrove ingest --job NAME PATH'.");
      return ExitCode.SUCCESS;
    }
    Table table =
        new Table(2, "job", "state", "ranks", "age", "applied", "repeated", "rejected", "notes");
    jobs.forEach(job -> addRow(job, table));
    table.print(terminal);
    return ExitCode.SUCCESS;
  }

  private static void addRow(JobSummary job, Table table) {
    List<String> notes = new ArrayList<>();
    if (!job.missingRanks().isEmpty()) {
      notes.add("missing " + IntegerSet.describeRanks(job.missingRanks()));
    }
    if (!job.ranksWithSeveralLives().isEmpty()) {
      notes.add("several lives on " + IntegerSet.describeRanks(job.ranksWithSeveralLives()));
    }
    new TreeMap<>(job.parameters()).forEach((name, value) -> notes.add(name + "=" + value));
    table.add(
        job.job(),
        job.state(),
        job.ranksSeen() + "/" + job.rankCount(),
        Durations.describe(Duration.ofSeconds(job.ageMs() / 1_000)),
        job.counters().applied(),
        job.counters().repeated(),
        job.counters().rejected(),
        String.join("; ", notes));
  }
}
