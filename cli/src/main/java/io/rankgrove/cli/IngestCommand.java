package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.FromEnvironment;
import io.rankgrove.cli.internal.JobsClient;
import io.rankgrove.cli.internal.KafkaOptions;
import io.rankgrove.cli.internal.ProfileOptions;
import io.rankgrove.cli.internal.RunOptions;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.ingest.Destination;
import io.rankgrove.cli.internal.ingest.Upload;
import io.rankgrove.cli.internal.ingest.UploadAccount;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.internal.Ranges;
import io.rankgrove.query.internal.http.JobSummary;
import io.rankgrove.query.internal.http.Staging;
import io.rankgrove.readers.Profiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ingest",
    description = "Send profiles to a job, and return once they can be queried.",
    sortOptions = false,
    customSynopsis = "rankgrove ingest --job NAME [OPTIONS] PATH...",
    footerHeading =
        "%nAn unchanged file changes nothing; a rewritten one replaces its earlier version.%n%nExamples:%n",
    footer = {
      "  rankgrove ingest --job run1 timemory-output/",
      "  rankgrove ingest --job run1 --replace --param size=128 wall.json",
      "  rankgrove ingest --job run1 --rank 3 --bootstrap kafka1:9092 rank3/wall.json"
    })
final class IngestCommand implements Subcommand {
  @Parameters(
      paramLabel = "PATH",
      arity = "1..*",
      description = "Profiles of one run, directories of them, or - for standard input.")
  List<Path> paths;

  @Option(names = "--job", paramLabel = "NAME", required = true, description = "The job to add to.")
  @FromEnvironment
  String job;

  @Option(names = "--replace", description = "Erase what the job has first.")
  boolean replace;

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
    JobNames.check(job);
    try (Destination intake = new Destination(destination);
        Staging staging = Staging.create()) {
      Profiles found = Profiles.open(paths, run.addTo(profiles.readOptions()));
      found.notes().forEach(terminal::say);
      List<Staging.Entry> entries =
          found.files().stream().map(file -> staging.add(file, job)).toList();
      Upload upload = new Upload(staging, intake.connect(), timeout);
      if (replace) {
        upload.startAfresh(job);
      }
      UploadAccount account = new UploadAccount(job, terminal);
      upload.send(entries, account::add);
      account.conclude(timeout);
      if (intake.connect() instanceof JobsClient server && !timeout.isZero()) {
        server.find(job).ifPresent(merged -> warnOfSeveralLives(merged, terminal));
      }
    }
    return ExitCode.SUCCESS;
  }

  private static void warnOfSeveralLives(JobSummary merged, Terminal terminal) {
    if (!merged.ranksWithSeveralLives().isEmpty()) {
      terminal.warn(
          "several lives now add up on "
              + Ranges.describeRanks(merged.ranksWithSeveralLives())
              + "; give a new run a new --job or --replace, and a file of another rank its --rank");
    }
  }
}
