package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.remote.Reply;
import io.rankgrove.schemas.internal.SavedJobFile;
import io.rankgrove.views.format.SavedJobDraft;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

@Command(
    name = "export",
    description = "Save a job as one file, which every view reads and ingest restores.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  rankgrove jobs export run1",
      "  rankgrove ranks run1.rankgrove",
      "  rankgrove jobs export '*@*' -o backup/"
    })
final class JobsExportCommand implements Subcommand {
  private static final Pattern SELECTS = Pattern.compile("[@*?#]");

  @ParentCommand JobsCommand jobs;
  @Mixin ServerOption server;

  @Parameters(
      paramLabel = "NAME",
      description = "The job. For a directory it may stand for several, and '*@*' for all.")
  String job;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description =
          "The file to write, a directory, or - for standard output (default: NAME.rankgrove).")
  @Nullable Path output;

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    JobsClient client = new JobsClient(jobs.chosen(server).servers().holderOf(job));
    if (output == null) {
      String name = SELECTS.matcher(job).find() ? fullName(client) : JobNames.check(job);
      Path target = Path.of(name + SavedJobFile.EXTENSION);
      // NAME stands for one run after another, and the file may be all that is left of the last.
      if (Files.exists(target)) {
        throw new BadInputException(
            target + " exists already; to replace it or to name another file, give -o FILE");
      }
      export(client, name.equals(job) ? job : JobSelector.exactly(name), target, terminal);
    } else if (Files.isDirectory(output)) {
      for (String name : fullNames(client)) {
        Path target = output.resolve(name + SavedJobFile.EXTENSION);
        export(client, JobSelector.exactly(name), target, terminal);
      }
    } else {
      export(client, job, output, terminal);
    }
    return ExitCode.SUCCESS;
  }

  private String fullName(JobsClient client) throws InterruptedException {
    List<String> names = fullNames(client);
    if (names.size() > 1) {
      throw new BadInputException(
          "'%s' stands for %d jobs; to save each, give a directory with -o"
              .formatted(job, names.size()));
    }
    return names.get(0);
  }

  private List<String> fullNames(JobsClient client) throws InterruptedException {
    List<String> names = JobsClient.select(job, client.list());
    if (names.isEmpty()) {
      throw new BadInputException("no job matches '" + job + "'; 'rankgrove jobs' lists them");
    }
    return names.stream().map(JobNames::check).toList();
  }

  private static void export(JobsClient client, String job, Path target, Terminal terminal)
      throws IOException, InterruptedException {
    boolean piped = target.toString().equals("-");
    if (piped && terminal.interactive()) {
      throw new BadInputException("a saved job is binary; write it to a file with -o FILE");
    }
    if (Files.isDirectory(target)) {
      throw new BadInputException(target + " is a directory; name a file with -o");
    }
    try (Reply reply = client.export(job)) {
      if (piped) {
        reply.copyTo(terminal.bytes());
      } else if (Files.exists(target) && !Files.isRegularFile(target)) {
        try (OutputStream device = Files.newOutputStream(target)) {
          reply.copyTo(device);
        }
      } else {
        try (SavedJobDraft draft = SavedJobDraft.beside(target, reply::copyTo)) {
          draft.replace(target);
          terminal.say("Saved job '" + draft.job() + "' as " + target + ".");
        }
      }
    }
  }
}
