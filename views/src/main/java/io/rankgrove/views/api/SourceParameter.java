package io.rankgrove.views.api;

import java.util.Locale;

/**
 * What a view reads: an argument of its command, and a query parameter of its routes.
 *
 * @param name in a query; the command's help has it in capitals
 */
public record SourceParameter(String name, Count count, String description) {
  public static final SourceParameter ONE =
      new SourceParameter(
          "source",
          Count.ONE,
          "job:NAME, a profile, a directory of them, or - for standard input.");

  /** How many runs it stands for. */
  public enum Count {
    ONE,
    /** Those that one pattern or selector matches. */
    PATTERN,
    /** Any number of patterns, and directories that hold a run for each point of an experiment. */
    EXPERIMENT,
    /** Any number of patterns and nested directories. A job's name stands for all its runs. */
    SERIES
  }

  public String label() {
    return name.toUpperCase(Locale.ROOT);
  }
}
