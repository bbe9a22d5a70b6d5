package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.cli.internal.options.TextOrJson;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.base.IntegerSet;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.views.option.Durations;
import io.rankgrove.views.text.TextTable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "jobs",
    description = "List the jobs with their state and counters; wait for, save or delete one.",
    subcommands = {JobsWaitCommand.class, JobsExportCommand.class, JobsDeleteCommand.class},
    footerHeading = "%nExamples:%n",
    footer = {
      "  rankgrove jobs",
      "  rankgrove jobs --format json",
      "  rankgrove jobs wait run1 --timeout 10m",
      "  rankgrove jobs export run1 -o run1.rankgrove",
      "  rankgrove jobs delete run1"
    })
final class JobsCommand implements Subcommand {
  @Mixin ServerOption server;

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  TextOrJson format = TextOrJson.TEXT;

  JobsClient client(ServerOption ofSubcommand) {
    return new JobsClient(chosen(ofSubcommand).client());
  }

  /** The server that is named before or after the word of a subcommand. */
  ServerOption chosen(ServerOption ofSubcommand) {
    if (format == TextOrJson.JSON) {
      throw new BadInputException("--format is for the list of jobs; leave it out");
    }

    if (server.isGiven() && ofSubcommand.isGiven()) {
      throw new BadInputException(
          "give --server, --token, --token-file and --tls-ca all before the subcommand, or all after it");
    }
    return server.isGiven() ? server : ofSubcommand;
  }

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    if (format == TextOrJson.JSON) {
      server.servers().writeJobsAsJson(terminal.bytes());
      terminal.println("");
      return ExitCode.SUCCESS;
    }
    List<JobSummary> jobs = server.servers().jobs();
    if (jobs.isEmpty()) {
      terminal.say("No jobs yet. Send one with 'rankgrove ingest --job NAME PATH'.");
      return ExitCode.SUCCESS;
    }
    long behindMs = jobs.get(0).mergerBehindMs();
    if (behindMs >= JobStatus.NOTABLE_LAG_MS) {
      terminal.warn(
          "the merger is "
              + Durations.describe(Duration.ofMillis(behindMs))
              + " behind, so newer data is still waiting");
    }
    terminal.println(
        new TextTable<>(
                jobs.stream()
                    .sorted(
                        Comparator.comparing((JobSummary job) -> JobSelector.nameOf(job.job()))
                            .thenComparingLong(JobSummary::startedMs))
                    .toList())
            .label("job", JobSummary::job)
            .label("state", JobSummary::state)
            .text("ranks", job -> job.ranksSeen() + "/" + job.rankCount())
            .text("age", job -> Durations.describe(Duration.ofSeconds(job.ageMs() / 1_000)))
            .text("applied", job -> "" + job.counters().applied())
            .text("repeated", job -> "" + job.counters().repeated())
            .text("rejected", job -> "" + job.counters().rejected())
            .label("notes", JobsCommand::notes)
            .linesOfAllColumns());
    return ExitCode.SUCCESS;
  }

  private static String notes(JobSummary job) {
    List<String> notes = new ArrayList<>();
    JobSummary.Failure failure = job.failure();
    if (failure != null) {
      notes.add("rank %s: %s %s".formatted(failure.rank(), failure.kind(), failure.detail()));
    }
    if (!job.missingRanks().isEmpty()) {
      notes.add("missing " + IntegerSet.describeRanks(job.missingRanks()));
    }
    if (!job.ranksWithSeveralLives().isEmpty()) {
      notes.add("several lives on " + IntegerSet.describeRanks(job.ranksWithSeveralLives()));
    }
    new TreeMap<>(job.parameters()).forEach((name, value) -> notes.add(name + "=" + value));
    return String.join("; ", notes);
  }
}
