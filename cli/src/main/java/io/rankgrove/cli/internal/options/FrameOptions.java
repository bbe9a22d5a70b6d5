package io.rankgrove.cli.internal.options;

import io.rankgrove.views.frame.Parameter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Gives a command an option for each {@link Parameter}, and reads them back in the order typed. */
public final class FrameOptions {
  private FrameOptions() {}

  public static void addTo(CommandSpec command) {
    for (Parameter.Role role : Parameter.Role.values()) {
      ArgGroupSpec.Builder group = ArgGroupSpec.builder().validate(false).heading(heading(role));
      for (Parameter parameter : Parameter.values()) {
        if (parameter.role() == role) {
          group.addArg(
              option(
                  parameter.word(),
                  parameter.valueLabel(),
                  parameter.choices(),
                  parameter.description(),
                  parameter.ordinal()));
        }
      }
      command.addArgGroup(group.order(role.ordinal()).build());
    }
  }

  /** The options as a request's parameters. */
  public static List<Map.Entry<String, String>> typed(CommandSpec command) {
    Map<String, Iterator<String>> values = new HashMap<>();
    List<Map.Entry<String, String>> typed = new ArrayList<>();
    for (OptionSpec option : command.commandLine().getParseResult().matchedOptions()) {
      if (option.group() != null) {
        String word = option.longestName().substring("--".length());
        Iterator<String> own =
            values.computeIfAbsent(word, unused -> option.stringValues().iterator());
        typed.add(Map.entry(word, own.hasNext() ? own.next() : ""));
      }
    }
    return typed;
  }

  /** An option that may be repeated; a flag if the label is empty. */
  static OptionSpec option(
      String word, String valueLabel, List<String> choices, String description, int order) {
    boolean flag = valueLabel.isEmpty();
    return OptionSpec.builder("--" + word)
        .type(flag ? boolean[].class : String[].class)
        .arity(flag ? "0" : "1")
        .paramLabel(valueLabel)
        .completionCandidates(choices)
        .description(description.replace("%", "%%"))
        .order(order)
        .build();
  }

  private static String heading(Parameter.Role role) {
    return switch (role) {
      case STRETCH -> "%nA stretch of a job, summed over ranks:%n";
      case STEP -> "%nSteps, applied in the order typed:%n";
      case MODIFIER -> "%nModifiers of steps:%n";
      case OUTPUT -> "%nOutput:%n";
    };
  }
}
