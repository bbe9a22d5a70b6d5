package io.rankgrove.cli;

import io.rankgrove.cli.internal.Logging;
import io.rankgrove.cli.internal.Shell;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import java.util.List;

/** The entry point of the rankgrove command. */
public final class Main {
  /** In the order of the help. */
  static final List<Class<? extends Subcommand>> COMMANDS =
      List.of(
          DemoCommand.class,
          ServeCommand.class,
          IngestCommand.class,
          WatchCommand.class,
          JobsCommand.class,
          ShowCommand.class,
          RanksCommand.class,
          DiffCommand.class,
          TimelineCommand.class,
          ModelCommand.class,
          TailCommand.class,
          RejectedCommand.class,
          BenchCommand.class,
          CompletionCommand.class);

  private Main() {}

  public static void main(String[] arguments) {
    Terminal terminal = Terminal.system();
    if (!terminal.debugging()) {
      Logging.silence();
    }
    System.exit(run(terminal, arguments));
  }

  /** Runs one command line and returns its exit code. */
  static int run(Terminal terminal, String... arguments) {
    return new Shell(COMMANDS, terminal).run(arguments);
  }
}
