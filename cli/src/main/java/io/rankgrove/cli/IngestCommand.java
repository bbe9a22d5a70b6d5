package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.FromEnvironment;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.ingest.IngestSummary;
import io.rankgrove.cli.internal.ingest.IntakeConnection;
import io.rankgrove.cli.internal.ingest.ProgressLine;
import io.rankgrove.cli.internal.options.KafkaOptions;
import io.rankgrove.cli.internal.options.ProfileOptions;
import io.rankgrove.cli.internal.options.RunOptions;
import io.rankgrove.cli.internal.options.TypedOptions;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.intake.ParallelSender;
import io.rankgrove.intake.ProfileStager;
import io.rankgrove.intake.ReadingTime;
import io.rankgrove.intake.Staging;
import io.rankgrove.intake.WholeJobSender;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.internal.base.IntegerSet;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.internal.WholeJob;
import io.rankgrove.readers.internal.runs.FileNames;
import io.rankgrove.readers.internal.runs.ProfileRun;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.server.json.JobSummary;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "ingest",
    description =
        "Send profiles, a saved job or a spool to a job, and return once it can be queried.",
    sortOptions = false,
    customSynopsis = "rankgrove ingest --job NAME [OPTIONS] PATH...",
    footerHeading =
        "%nA file counts once, under any name; a rewritten one replaces its earlier version.%nSeveral runs, as in a Spot directory, each become a job named NAME.RUN.%n%nExamples:%n",
    footer = {
      "  rankgrove ingest --job run1 timemory-output/",
      "  rankgrove ingest --job run1 --replace --param size=128 wall.json",
      "  rankgrove ingest --job nightly --run jobsize=64 spot-runs/",
      "  rankgrove ingest run1.rankgrove",
      "  rankgrove ingest --job run1 --rank 3 --bootstrap kafka1:9092 rank3/wall.json"
    })
final class IngestCommand implements Subcommand {
  @Parameters(
      paramLabel = "PATH",
      arity = "1..*",
      description = "Profiles, directories of them, or - for standard input.")
  List<Path> paths;

  @Option(
      names = "--job",
      paramLabel = "NAME",
      description = "The job to add to. A saved job or a spool keeps its own name without it.")
  @FromEnvironment
  @Nullable String job;

  @Option(names = "--replace", description = "Erase what the job has first.")
  boolean replace;

  @Spec CommandSpec command;
  @Mixin RunOptions run;
  @Mixin ProfileOptions profiles;
  @Mixin KafkaOptions destination;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long to wait for the merger; 0 to return once stored (default: 1m).")
  Duration timeout = Duration.ofMinutes(1);

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    if (job != null) {
      job = JobNames.ofDestination(job);
    }
    try (IntakeConnection intake =
            new IntakeConnection(destination, terminal::warn, new CompletableFuture<>());
        Staging staging = Staging.create();
        ProgressLine progress = new ProgressLine(terminal)) {
      ProfileStager stager = new ProfileStager(staging, ReadingTime.next());
      Map<String, Profiles> jobs = findJobs(progress, terminal);
      FileNames names = new FileNames();
      progress.startPass("reading");
      if (jobs.values().stream().anyMatch(found -> found.wholeJob().isPresent())) {
        sendWholeJobs(jobs, intake, progress, terminal);
        return ExitCode.SUCCESS;
      }
      Map<String, List<Staging.Entry>> entries = new LinkedHashMap<>();
      jobs.forEach(
          (name, found) ->
              entries.put(
                  name,
                  found.files().stream().map(file -> stager.addFile(file, name, names)).toList()));
      Iterator<ParallelSender.Result> results = send(entries, staging, intake, progress);
      List<IngestSummary> accounts = new ArrayList<>();
      entries.forEach(
          (name, files) -> {
            IngestSummary account = new IngestSummary(name, terminal);
            files.forEach(file -> account.add(results.next()));
            accounts.add(account);
          });
      for (IngestSummary account : accounts) {
        account.conclude(timeout, intake.connect());
      }
      if (intake.connect() instanceof JobsClient server && !timeout.isZero()) {
        for (String name : jobs.keySet()) {
          server
              .findIfReadable(JobSelector.exactly(name))
              .ifPresent(merged -> warnOfSeveralLives(merged, terminal));
        }
      }
    }
    return ExitCode.SUCCESS;
  }

  /** Each run under the name of its job. */
  private Map<String, Profiles> findJobs(ProgressLine progress, Terminal terminal) {
    progress.startPass("surveying");
    List<String> notes = new ArrayList<>();
    List<ProfileRun> runs =
        ProfileRun.findSeparate(
            paths, run.addTo(profiles.readOptions()).withProgress(progress), notes::add);
    if (runs.stream().map(ProfileRun::isJob).distinct().count() > 1) {
      throw new BadInputException(
          "saved jobs and spools do not go with profiles; ingest them apart");
    }
    if (runs.get(0).isJob() && !TypedOptions.anyOf(command, "--job")) {
      // The variable is that of the recorders too, and would put all their runs under one name.
      job = null;
    }
    if (job == null && !runs.get(0).isJob()) {
      throw new BadInputException("profiles need a job to go to; name it with --job");
    }
    if (runs.size() > 1 && job != null) {
      notes.add("found " + runs.size() + " runs; each becomes a job named " + job + ".RUN");
    }
    Map<String, Profiles> jobs = new LinkedHashMap<>();
    for (ProfileRun found : runs) {
      Profiles files = found.checkOptions().profiles();
      String name =
          job == null
              ? files.wholeJob().orElseThrow().name()
              : runs.size() == 1 ? job : JobNames.from(job + "." + found.name());
      if (jobs.put(name, files) != null) {
        throw new BadInputException(
            "two runs would both become the job '"
                + name
                + "'; ingest them one at a time with --run");
      }
      notes.addAll(files.notes());
    }
    progress.close();
    notes.forEach(terminal::say);
    return jobs;
  }

  private void sendWholeJobs(
      Map<String, Profiles> jobs, IntakeConnection intake, ProgressLine progress, Terminal terminal)
      throws InterruptedException {
    jobs.values().forEach(found -> found.wholeJob().orElseThrow().check());
    for (Map.Entry<String, Profiles> one : jobs.entrySet()) {
      String name = one.getKey();
      WholeJob content = one.getValue().wholeJob().orElseThrow();
      progress.startPass("merging");
      if (replace) {
        intake.deliver(InputRecords.deletion(name), timeout).requireNoRejection();
      }
      List<String> warnings = new ArrayList<>();
      IntakeReport report =
          WholeJobSender.send(
              content,
              name,
              intake,
              timeout,
              "name another with --job, or erase it with --replace",
              warnings::add);
      progress.close();
      warnings.forEach(terminal::warn);
      IngestSummary account = new IngestSummary(name, terminal);
      account.add(new ParallelSender.Result(content.name(), report));
      if (report.applied() + report.rejected() + report.pending() > 0) {
        account.conclude(timeout, intake.connect());
      }
    }
  }

  /** Returns a result for each entry, in their order. */
  private Iterator<ParallelSender.Result> send(
      Map<String, List<Staging.Entry>> jobs, Staging staging, Intake intake, ProgressLine progress)
      throws InterruptedException {
    List<Staging.Entry> entries = jobs.values().stream().flatMap(List::stream).toList();
    progress.start(
        "merging",
        entries.stream()
            .flatMap(entry -> entry.batches().stream())
            .mapToLong(Staging.Batch::length)
            .sum());
    Intake counted =
        (records, patience) -> {
          IntakeReport report = intake.deliver(records, patience);
          progress.advance(records.length);
          return report;
        };
    ParallelSender upload = new ParallelSender(staging, counted, timeout);
    if (replace) {
      for (String name : jobs.keySet()) {
        upload.startAfresh(name);
      }
    }
    List<ParallelSender.Result> results = new ArrayList<>();
    upload.send(entries, results::add);
    progress.close();
    return results.iterator();
  }

  private static void warnOfSeveralLives(JobSummary merged, Terminal terminal) {
    if (!merged.ranksWithSeveralLives().isEmpty()) {
      terminal.warn(
          "several lives now add up on "
              + IntegerSet.describeRanks(merged.ranksWithSeveralLives())
              + "; give a new run a new --job or --replace, and a file of another rank its --rank");
    }
  }
}
