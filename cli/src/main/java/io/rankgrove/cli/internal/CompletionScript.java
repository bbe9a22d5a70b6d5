package io.rankgrove.cli.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The completion script for bash and zsh, which picocli writes from an outline of the commands.
 *
 * <p>File names are left to the shell, which offers them wherever the script has no word. picocli's
 * own code for them would miss sources, which are no paths, and lets the shell expand the names.
 */
public final class CompletionScript {
  /** picocli takes any word for the command, and so {@code show --collapse ranks} for ranks. */
  private static final String COMMAND_TEST =
      """

      function _rankgrove_command_is() {
        [[ "${COMP_WORDS[*]:1:$#}" == "$*" ]]
      }
      """;

  private CompletionScript() {}

  public static String of(CommandSpec root) {
    return AutoComplete.bash(root.name(), new CommandLine(outline(root)))
            .replace("compopt +o default", "compopt -o default")
            .replace("if CompWordsContainsArray ", "if _rankgrove_command_is ")
        + COMMAND_TEST;
  }

  /** The command with only its subcommands, its options and their choices. */
  private static CommandSpec outline(CommandSpec command) {
    CommandSpec outline = CommandSpec.create().name(command.name());
    for (OptionSpec option : command.options()) {
      OptionSpec.Builder plain =
          OptionSpec.builder(option.names())
              .type(option.arity().max() == 0 ? boolean.class : String.class)
              // The label names the script's variable for the choices, so no two may share one.
              .paramLabel(option.longestName())
              .hidden(option.hidden());
      List<String> choices = choices(option);
      outline.addOption((choices.isEmpty() ? plain : plain.completionCandidates(choices)).build());
    }
    command
        .subcommands()
        .forEach((name, sub) -> outline.addSubcommand(name, outline(sub.getCommandSpec())));
    return outline;
  }

  private static List<String> choices(OptionSpec option) {
    if (option.paramLabel().contains("|")) {
      return List.of(option.paramLabel().split("\\|"));
    }
    List<String> choices = new ArrayList<>();
    if (option.completionCandidates() != null) {
      option.completionCandidates().forEach(word -> choices.add(word.toLowerCase(Locale.ROOT)));
    }
    return choices;
  }
}
