package io.rankgrove.cli;

import io.rankgrove.model.BadInputException;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.CommonOptions;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.source.FilePatterns;
import io.rankgrove.views.source.SourceNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.ArgGroupSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * Gives a command the sources, options and help that a view declares, and reads back what was
 * typed.
 */
record ViewGrammar(View view, CommandSpec spec) {
  ViewGrammar {
    View.Help help = view.help();
    spec.usageMessage()
        .description(help.summary())
        .customSynopsis("rankgrove " + spec.name() + " " + help.synopsis())
        .sortOptions(false)
        .footerHeading("%nExamples:%n")
        .footer(
            help.examples()
                .lines()
                .map(line -> line.startsWith("rankgrove") ? "  " + line : line)
                .map(ViewGrammar::literal)
                .toArray(String[]::new));
    int index = 0;
    for (SourceParameter source : view.sources()) {
      boolean many =
          source.count() == SourceParameter.Count.EXPERIMENT
              || source.count() == SourceParameter.Count.SERIES;
      spec.addPositional(
          PositionalParamSpec.builder()
              .paramLabel(source.label())
              .description(source.description())
              .index(index++ + (many ? "..*" : ""))
              .arity(many ? "1..*" : "1")
              .type(many ? String[].class : String.class)
              .required(true)
              .build());
    }
    if (index > 1) {
      // What a shell makes of a pattern, which gets advice of its own.
      spec.addPositional(
          PositionalParamSpec.builder()
              .index(index + "..*")
              .arity("0..*")
              .type(String[].class)
              .hidden(true)
              .build());
    }
    int order = 0;
    for (View.OptionGroup group : view.optionGroups()) {
      ArgGroupSpec.Builder options =
          ArgGroupSpec.builder()
              .validate(false)
              .heading("%n" + group.heading() + ":%n")
              .order(order);
      for (Option<?> option : group.options()) {
        options.addArg(repeatable(option, order++));
      }
      spec.addArgGroup(options.build());
    }
  }

  /**
   * Each parameter's sources, with patterns of files spelled out. Those of jobs are left to the
   * server.
   */
  Map<SourceParameter, List<String>> sources() throws IOException {
    List<PositionalParamSpec> positions = spec.positionalParameters();
    List<String> all =
        positions.stream().flatMap(position -> position.stringValues().stream()).toList();
    String labels =
        view.sources().stream().map(SourceParameter::label).collect(Collectors.joining(" and "));
    if (view.sources().size() > 1 && all.size() > view.sources().size()) {
      throw new BadInputException(
          "%s takes %s, but got %d sources; put a pattern in quotes, as in 'runs/*.json', so that the shell leaves it whole"
              .formatted(spec.name(), labels, all.size()));
    }
    if (Collections.frequency(all, "-") > 1) {
      throw new BadInputException("standard input can be only one of " + labels);
    }
    Map<SourceParameter, List<String>> named = new LinkedHashMap<>();
    for (SourceParameter parameter : view.sources()) {
      List<String> sources = new ArrayList<>();
      for (String source : positions.get(named.size()).stringValues()) {
        boolean plain = parameter.count() == SourceParameter.Count.ONE || SourceNames.isJob(source);
        sources.addAll(plain ? List.of(source) : FilePatterns.files(source));
      }
      named.put(parameter, sources);
    }
    return named;
  }

  /**
   * The view's options in the order typed, and then the defaults that only the terminal's side
   * knows.
   */
  List<Map.Entry<String, String>> options(boolean colored) {
    List<Map.Entry<String, String>> typed = new ArrayList<>();
    Map<String, Iterator<String>> values = new HashMap<>();
    for (OptionSpec option : spec.commandLine().getParseResult().matchedOptions()) {
      if (option.group() != null) {
        String name = option.longestName().substring("--".length());
        Iterator<String> own =
            values.computeIfAbsent(name, unused -> option.stringValues().iterator());
        String value = own.hasNext() ? own.next() : "";
        boolean decided =
            colored && name.equals(CommonOptions.COLOR) && value.equalsIgnoreCase("auto");
        typed.add(Map.entry(name, decided ? "always" : value));
      }
    }
    if (!values.containsKey(CommonOptions.FORMAT)) {
      typed.add(Map.entry(CommonOptions.FORMAT, view.terminalFormat()));
    }
    boolean forTerminal =
        typed.stream()
            .filter(one -> one.getKey().equals(CommonOptions.FORMAT))
            .anyMatch(one -> one.getValue().strip().equalsIgnoreCase(view.terminalFormat()));
    if (colored
        && forTerminal
        && !values.containsKey(CommonOptions.COLOR)
        && spec.findOption(CommonOptions.COLOR) != null) {
      typed.add(Map.entry(CommonOptions.COLOR, "always"));
    }
    return typed;
  }

  private static OptionSpec repeatable(Option<?> option, int order) {
    boolean flag = option.kind() == Option.Kind.FLAG;
    return OptionSpec.builder("--" + option.name())
        .type(flag ? boolean[].class : String[].class)
        .arity(flag ? "0" : "1")
        .paramLabel(option.label())
        .completionCandidates(option.choices())
        .description(literal(option.description()))
        .order(order)
        .build();
  }

  /** picocli takes help as a format. */
  private static String literal(String text) {
    return text.replace("%", "%%");
  }
}
