package io.rankgrove.cli.internal;

import io.rankgrove.model.BadInputException;
import io.rankgrove.views.option.Booleans;
import io.rankgrove.views.option.Durations;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses a command line, runs the subcommand that it names, and reports how that went. */
public final class Shell {
  private static final int HELP_WIDTH = 100;

  private final Iterable<CommandEntry> commands;
  private final Terminal terminal;

  public Shell(Iterable<CommandEntry> commands, Terminal terminal) {
    this.commands = commands;
    this.terminal = terminal;
  }

  /** Returns the exit code, and never throws. */
  public int run(String... arguments) {
    try {
      try {
        return execute(parser(arguments).parseArgs(arguments));
      } finally {
        terminal.flush();
      }
    } catch (ParameterException e) {
      terminal.error(usageError(e));
      return ExitCode.BAD_INPUT;
    } catch (IOException | InterruptedException | RuntimeException | Error e) {
      return Failures.report(e, terminal);
    }
  }

  /** Every command with its options. */
  public CommandSpec grammar() {
    return parser().getCommandSpec();
  }

  private CommandLine parser(String... arguments) {
    CommandLine parser = new CommandLine(new Root());
    for (CommandEntry command : candidates(arguments)) {
      parser.addSubcommand(command.name(), command.grammar().get());
    }
    // JDK 17 crashes while it archives class data if two lambdas for picocli are of one method.
    ITypeConverter<Boolean> booleans = Shell::bool;
    return parser
        .registerConverter(
            Duration.class, text -> required(Durations.parse(text), text, Durations.EXPECTED))
        .registerConverter(Boolean.class, booleans)
        .registerConverter(boolean.class, booleans)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setDefaultValueProvider(new EnvironmentDefaults(terminal))
        .setExpandAtFiles(false)
        .setUsageHelpWidth(HELP_WIDTH);
  }

  /** The command that is named, or else all. */
  private Iterable<CommandEntry> candidates(String... arguments) {
    for (CommandEntry command : commands) {
      if (arguments.length > 0 && command.name().equals(arguments[0])) {
        return List.of(command);
      }
    }
    return commands;
  }

  private static boolean bool(String text) {
    return required(Booleans.parse(text), text, "true, false, 1 or 0");
  }

  private static <T> T required(Optional<T> value, String text, String expected) {
    return value.orElseThrow(() -> new BadInputException("'" + text + "' is not " + expected));
  }

  private int execute(ParseResult parsed) throws IOException, InterruptedException {
    if (parsed.isVersionHelpRequested()) {
      terminal.println("rankgrove " + Shell.class.getPackage().getImplementationVersion());
      return ExitCode.SUCCESS;
    }
    ParseResult innermost = parsed;
    while (innermost.hasSubcommand() && !innermost.isUsageHelpRequested()) {
      innermost = innermost.subcommand();
    }
    CommandLine chosen = innermost.commandSpec().commandLine();
    if (!innermost.isUsageHelpRequested() && chosen.getCommand() instanceof Subcommand command) {
      return command.run(terminal);
    }
    terminal.out().write(chosen.getUsageMessage(terminal.colored() ? Ansi.ON : Ansi.OFF));
    return ExitCode.SUCCESS;
  }

  private String usageError(ParameterException e) {
    // picocli repeats the word when a K=V option lacks its '='.
    String problem = String.valueOf(e.getMessage()).replace("option option", "option");
    if (e.getCause() instanceof BadInputException cause) {
      problem = Failures.describe(cause);
    } else if (e instanceof UnmatchedArgumentException unmatched) {
      problem = unknown(unmatched);
    }
    String source =
        new EnvironmentDefaults(terminal)
            .variableSetFor(e.getArgSpec())
            .map(name -> " (" + name + " is set)")
            .orElse("");
    return problem
        + source
        + "; see '"
        + e.getCommandLine().getCommandSpec().qualifiedName()
        + " --help'";
  }

  private static String unknown(UnmatchedArgumentException e) {
    if (e.getUnmatched().isEmpty()) {
      return String.valueOf(e.getMessage());
    }
    if (isSecondSource(e)) {
      return "it takes one SOURCE, but also got '%s'; name the files' directory, and choose among its runs with --run"
          .formatted(e.getUnmatched().get(0));
    }
    String word =
        e.getCommandLine().getParent() == null ? "unknown command" : "unexpected argument";
    List<String> similar = e.getSuggestions();
    return (e.isUnknownOption() ? "unknown option" : word)
        + " '"
        + e.getUnmatched().get(0)
        + "'"
        + (similar.isEmpty() ? "" : " (did you mean " + String.join(" or ", similar) + "?)");
  }

  /** What a shell makes of {@code runs/*.cali}. */
  private static boolean isSecondSource(UnmatchedArgumentException e) {
    return new File(e.getUnmatched().get(0)).exists()
        && e.getCommandLine().getCommandSpec().positionalParameters().stream()
            .anyMatch(parameter -> parameter.paramLabel().equals("SOURCE"));
  }

  @Command(
      name = "rankgrove",
      description = "Merges the call trees of a parallel job while the job runs.",
      synopsisSubcommandLabel = "COMMAND",
      footerHeading = "%nExamples:%n",
      footer = {
        "  rankgrove run -- mpirun -n 4 ./solver",
        "  rankgrove demo",
        "  rankgrove show wall.json --collapse all",
        "  rankgrove serve &",
        "  rankgrove ingest --job run1 wall.json",
        "  rankgrove ranks job:run1",
        "",
        "'rankgrove COMMAND --help' describes a command.",
        "Exit codes: 0 success, 2 bad usage or input, 3 a failed gate, 1 the rest."
      })
  static final class Root {
    @Option(
        names = {"-h", "--help"},
        usageHelp = true,
        scope = ScopeType.INHERIT,
        description = "Print this help.")
    boolean help;

    @Option(
        names = {"-V", "--version"},
        versionHelp = true,
        description = "Print the version.")
    boolean version;
  }
}
