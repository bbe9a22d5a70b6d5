package io.rankgrove.readers.internal;

import io.rankgrove.readers.ReadOptions;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * A run that a format found, before anything is decided about reading it.
 *
 * @param guessed whether its files could as well be processes of a run with others
 * @param readings plans the run, given a receiver of notes for the user
 */
public record RunPlan(
    String name,
    Map<String, String> metadata,
    List<Input> inputs,
    boolean guessed,
    Function<Consumer<String>, List<Format.Reading>> readings) {
  private static final Pattern EXTENSION = Pattern.compile("(?<=.)\\.[A-Za-z][A-Za-z0-9]*$");

  /** A run that is named after its first file. */
  public static RunPlan of(Format format, List<Input> inputs, ReadOptions options) {
    String name = EXTENSION.matcher(inputs.get(0).fileName()).replaceFirst("");
    return new RunPlan(name, Map.of(), inputs, false, notes -> format.plan(inputs, options, notes));
  }

  public RunPlan named(String changed) {
    return new RunPlan(changed, metadata, inputs, guessed, readings);
  }

  public RunPlan describedBy(Map<String, String> changed) {
    return new RunPlan(name, changed, inputs, guessed, readings);
  }

  public RunPlan asGuess() {
    return new RunPlan(name, metadata, inputs, true, readings);
  }
}
