package io.rankgrove.cli;

import io.rankgrove.cli.internal.CommandEntry;
import io.rankgrove.cli.internal.Logging;
import io.rankgrove.cli.internal.Shell;
import io.rankgrove.cli.internal.Subcommand;
import io.rankgrove.cli.internal.Terminal;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.stream.Stream;

/** The entry point of the rankgrove command. */
public final class Main {
  /** In the order of the help. */
  static final Iterable<CommandEntry> COMMANDS = () -> Stream.concat(builtIn(), added()).iterator();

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

  private static Stream<CommandEntry> builtIn() {
    return Stream.of(
            Stream.of(
                    RunCommand.class,
                    DemoCommand.class,
                    ServeCommand.class,
                    IngestCommand.class,
                    WatchCommand.class,
                    JobsCommand.class)
                .map(CommandEntry::of),
            ViewCommand.entries(),
            Stream.of(
                    AlertsCommand.class,
                    TailCommand.class,
                    RejectedCommand.class,
                    CompletionCommand.class)
                .map(CommandEntry::of))
        .flatMap(Function.identity());
  }

  /** Those of modules that build on this one. The search opens every jar, so it comes last. */
  private static Stream<CommandEntry> added() {
    return ServiceLoader.load(Subcommand.class).stream()
        .map(found -> CommandEntry.of(found.type()));
  }
}
