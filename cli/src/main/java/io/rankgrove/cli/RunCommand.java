package io.rankgrove.cli;

import io.rankgrove.cli.internal.ExitCode;
import io.rankgrove.cli.internal.Logging;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.cli.internal.options.ServerOption;
import io.rankgrove.model.BadInputException;
import io.rankgrove.run.RunRequest;
import io.rankgrove.run.Supervisor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options of {@code run}. The launcher's run.sh starts the command, and must skip them. */
@Command(
    name = "run",
    description = "Record an unmodified command, show it live, and save it as a job.",
    sortOptions = false,
    modelTransformer = RunCommand.OptionsFirst.class,
    customSynopsis =
        "rankgrove run [--job NAME] [--server URL] [-o FILE] [--no-server] -- COMMAND...",
    footerHeading = "%nIt exits as the command does.%n%nExamples:%n",
    footer = {
      "  rankgrove run -- mpirun -n 4 lmp -in melt",
      "  rankgrove run -- torchrun --nproc-per-node 2 train.py",
      "  rankgrove run --no-server -o before.rankgrove -- ./solver --size 128"
    })
final class RunCommand implements Subcommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "COMMAND",
      description = "The command and its arguments.")
  List<String> command;

  @Option(
      names = "--job",
      paramLabel = "NAME",
      description = "The job's name (default: RANKGROVE_JOB, else the program's).")
  @Nullable String job;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "The saved job, or a directory for it (default: NAME.rankgrove).")
  @Nullable Path output;

  @Option(names = "--no-server", description = "Only record and save; use and start no server.")
  boolean noServer;

  @Mixin ServerOption server;

  @Override
  public int run(Terminal terminal) throws IOException, InterruptedException {
    if (noServer && server.isGiven()) {
      throw new BadInputException(
          "--no-server uses no server; leave out --server, --token, --token-file and --tls-ca");
    }
    Logging.prepareForThreads();
    Supervisor.supervise(
        new RunRequest(command, job, output, noServer ? null : server::client), terminal);
    return ExitCode.SUCCESS;
  }

  /** Whatever follows the command's first word is the command's, also without {@code --}. */
  static final class OptionsFirst implements IModelTransformer {
    @Override
    public CommandSpec transform(CommandSpec grammar) {
      grammar.parser().stopAtPositional(true);
      return grammar;
    }
  }
}
