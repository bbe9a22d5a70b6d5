package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.JobListOptions;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.cli.internal.options.TextOrJson;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.base.IntegerSet;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.views.option.Durations;
import io.rankgrove.views.text.TextTable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "jobs",
    description =
        "List the jobs with their state and counters; wait for, save, edit or delete one.",
    sortOptions = false,
    abbreviateSynopsis = true,
    subcommands = {
      JobsWaitCommand.class,
      JobsExportCommand.class,
      JobsEditCommand.Pin.class,
      JobsEditCommand.Unpin.class,
      JobsEditCommand.Rename.class,
      JobsEditCommand.SetParameters.class,
      JobsDeleteCommand.class
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  rankgrove jobs",
      "  rankgrove jobs 'nightly*' --run compiler=gcc --state failed",
      "  rankgrove jobs --sort started --reverse --limit 20",
      "  rankgrove jobs wait run1 --timeout 10m",
      "  rankgrove jobs export run1 -o run1.rankgrove",
      "  rankgrove jobs delete run1"
    })
final class JobsCommand implements Subcommand {
  private static final DateTimeFormatter STARTED =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm", Locale.ROOT).withZone(ZoneId.systemDefault());

  @Mixin JobListOptions list;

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

    if (!list.query().isEmpty()) {
      throw new BadInputException(
          "a pattern, a filter or an order before the subcommand is for the list of jobs; leave it out");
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
      server.servers().writeJobsAsJson(list.query(), terminal.bytes());
      terminal.println("");
      return ExitCode.SUCCESS;
    }
    JobSummary.Listing page = server.servers().jobs(list.query());
    List<JobSummary> jobs = page.jobs();
    if (jobs.isEmpty()) {
      terminal.say(
          list.query().isEmpty()
              ? "No jobs yet. Send one with 'rankgrove ingest --job NAME PATH'."
              : "No job matches "
                  + list.query().stream().map(Object::toString).collect(Collectors.joining(", "))
                  + ".");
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
        new TextTable<>(jobs)
            .label("job", JobSummary::job)
            .label("state", JobSummary::state)
            .text(
                "ranks",
                job -> job.ranksSeen() + "/" + (job.rankCountKnown() ? job.rankCount() : "?"))
            .label("started", job -> STARTED.format(Instant.ofEpochMilli(job.startedMs())))
            .text("ran", JobsCommand::ran)
            .text("age", job -> Durations.describe(Duration.ofSeconds(job.ageMs() / 1_000)))
            .text("applied", job -> "" + job.counters().applied())
            .text("repeated", job -> "" + job.counters().repeated())
            .text("rejected", job -> "" + job.counters().rejected())
            .label("notes", JobsCommand::notes)
            .linesOfAllColumns());
    if (page.next() != null) {
      terminal.flush();
      terminal.say(
          "%s of %s jobs; for the next, add --after %s"
              .formatted(jobs.size(), page.total(), page.next()));
    }
    return ExitCode.SUCCESS;
  }

  /** To the second, since runs are compared by it. */
  private static String ran(JobSummary job) {
    Long ms = job.durationMs();
    if (ms == null) {
      return "-";
    }
    Duration time = Duration.ofSeconds(Math.round(ms / 1e3));
    return String.format(
        Locale.ROOT, "%d:%02d:%02d", time.toHours(), time.toMinutesPart(), time.toSecondsPart());
  }

  private static String notes(JobSummary job) {
    List<String> notes = new ArrayList<>();
    if (job.pinned()) {
      notes.add("pinned");
    }
    if (!job.job().equals(job.sentAs())) {
      notes.add("sent as " + job.sentAs());
    }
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
