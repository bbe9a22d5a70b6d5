package io.rankgrove.cli.internal.options;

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
}
