package io.rankgrove.cli.internal.options;

import io.rankgrove.cli.internal.Terminal;
import java.util.Arrays;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;

/**
 * Tells an option that was typed from one that a variable gave, which yields where two conflict.
 */
public final class TypedOptions {
  private TypedOptions() {}

  public static boolean anyOf(CommandSpec command, String... options) {
    ParseResult parsed = command.commandLine().getParseResult();
    return parsed != null && Arrays.stream(options).anyMatch(parsed::hasMatchedOption);
  }

  /** Tells of each of these options that was typed, where they change nothing. */
  public static void warnOfUnused(
      CommandSpec command, String where, Terminal terminal, String... options) {
    Arrays.stream(options)
        .filter(option -> anyOf(command, option))
        .forEach(option -> terminal.warn(option + " has no effect " + where));
  }
}
