package io.rankgrove.cli;

import io.rankgrove.cli.internal.Logging;
import io.rankgrove.cli.internal.Shell;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import java.util.ArrayList;
import java.util.List;

/** The entry point of the rankgrove command. */
public final class Main {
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
    // In the order of the help.
    List<Class<? extends Subcommand>> commands = new ArrayList<>();
    commands.add(DemoCommand.class);
    commands.add(ServeCommand.class);
    commands.add(IngestCommand.class);
    commands.add(WatchCommand.class);
    commands.add(JobsCommand.class);
    commands.add(ShowCommand.class);
    commands.add(RanksCommand.class);
    commands.add(DiffCommand.class);
    commands.add(TimelineCommand.class);
    commands.add(ModelCommand.class);
    commands.add(TailCommand.class);
    commands.add(RejectedCommand.class);
    commands.add(BenchCommand.class);
    return new Shell(commands, terminal).run(arguments);
  }
}
