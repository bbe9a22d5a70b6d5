package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.StopRequest;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.ingest.IntakeConnection;
import io.rankgrove.cli.internal.options.KafkaOptions;
import io.rankgrove.cli.internal.options.ProfileOptions;
import io.rankgrove.cli.internal.options.RunOptions;
import io.rankgrove.cli.internal.options.TypedOptions;
import io.rankgrove.intake.watch.Watch;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "watch",
    description = "Follow a directory that jobs write spool segments or profiles into.",
    sortOptions = false,
    customSynopsis = "rankgrove watch [--job NAME] [OPTIONS] DIR",
    footerHeading = "%nIt can be killed and started again at any time.%n%nExamples:%n",
    footer = {
      "  rankgrove watch $RANKGROVE_SPOOL",
      "  rankgrove watch --job run1 timemory-output/",
      "  rankgrove watch --once --bootstrap kafka1:9092 spool/"
    })
final class WatchCommand implements Subcommand {
  @Parameters(paramLabel = "DIR", description = "The directory, which need not exist yet.")
  Path directory;

  @Option(
      names = "--job",
      paramLabel = "NAME",
      description =
          "The job of all that is found (default: a segment's own, and for a profile the name of its directory).")
  @Nullable String job;

  @Option(names = "--once", description = "Send what is there now, and exit.")
  boolean once;

  @Option(
      names = "--interval",
      paramLabel = "TIME",
      description = "The time from one look at the directory to the next (default: 1s).")
  Duration interval = Duration.ofSeconds(1);

  @Spec CommandSpec command;

  @Mixin RunOptions run;

  @Mixin ProfileOptions profiles;

  @Mixin KafkaOptions kafka;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long to wait for the merger; 0 to go on once stored (default: 30s).")
  Duration timeout = Duration.ofSeconds(30);

  private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    if (Files.isRegularFile(directory)) {
      throw new BadInputException(directory + " is a file; give watch the directory that it is in");
    }
    if (once && TypedOptions.anyOf(command, "--interval")) {
      throw new BadInputException("--once makes a single pass; leave --interval out");
    }
    if (interval.isZero()) {
      throw new BadInputException("--interval must be more than 0, such as 200ms");
    }
    Watch.Settings settings =
        new Watch.Settings(
            directory,
            job == null ? null : JobNames.ofDestination(job),
            run.addTo(profiles.readOptions()),
            timeout);
    try (IntakeConnection destination = new IntakeConnection(kafka, terminal::warn, stopped)) {
      Watch watch = new Watch(settings, destination, InstantSource.system(), terminal);
      boolean allUsed = once ? watch.lastPass() : follow(watch, terminal);
      return allUsed ? ExitCode.SUCCESS : ExitCode.BAD_INPUT;
    }
  }

  private boolean follow(Watch watch, Terminal terminal) throws IOException, InterruptedException {
    try (StopRequest stop = StopRequest.listen()) {
      terminal.say("Watching " + directory + ". Ctrl-C stops it.");
      return watch.follow(interval, stop.made().thenRun(() -> stopped.complete(true)));
    }
  }
}
