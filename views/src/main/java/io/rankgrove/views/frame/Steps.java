package io.rankgrove.views.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Selection;
import io.rankgrove.model.frame.Squash;
import io.rankgrove.model.internal.tree.ToolStatistics;
import io.rankgrove.model.query.Condition;
import io.rankgrove.model.query.Match;
import io.rankgrove.model.query.Query;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the arguments that are steps, with their modifiers. */
final class Steps {
  /** The steps that each modifier changes. */
  private static final Map<Parameter, Set<Parameter>> MODIFIED =
      Map.of(
          Parameter.MATCH, EnumSet.of(Parameter.WHERE, Parameter.QUERY),
          Parameter.NO_SQUASH, EnumSet.of(Parameter.WHERE, Parameter.QUERY),
          Parameter.KEEP_INCLUSIVE, EnumSet.of(Parameter.WHERE, Parameter.QUERY, Parameter.SQUASH),
          Parameter.AGGREGATE,
              EnumSet.of(Parameter.GROUP_BY, Parameter.SUBTREE_SUM, Parameter.SUBGRAPH_SUM));

  private enum Merged {
    THREADS,
    RANKS,
    ALL
  }

  private Steps() {}

  static List<Step> parse(Arguments given) {
    List<Step> steps = new ArrayList<>();
    for (int at = 0; at < given.list().size(); at++) {
      Argument argument = given.list().get(at);
      if (argument.parameter().role() == Parameter.Role.STEP) {
        steps.add(step(argument, given.modifiersOf(at)));
      }
      Set<Parameter> targets = MODIFIED.get(argument.parameter());
      if (targets != null && targets.stream().noneMatch(given::has)) {
        throw new BadInputException(
            "--%s has no step to modify; it goes with %s"
                .formatted(
                    argument.parameter().word(),
                    targets.stream()
                        .map(step -> "--" + step.word())
                        .collect(Collectors.joining(" or "))));
      }
    }
    return steps;
  }

  private static Step step(Argument argument, Arguments modifiers) {
    String value = argument.value();
    return switch (argument.parameter()) {
      case RANK -> new Step.OneRank(argument.integer(0, Integer.MAX_VALUE));
      case THREAD -> new Step.OneThread(argument.integer(0, Integer.MAX_VALUE));
      case COLLAPSE -> new Step.Merge(Collapse.valueOf(argument.choice(Merged.values()).name()));
      case REDUCE -> new Step.Reduce(argument.choice(Aggregate.values()));
      case WHERE, QUERY -> filter(argument, modifiers);
      case SQUASH -> new Step.Transform(frame -> frame.squash(squash(modifiers)));
      case GROUP_BY -> grouping(value, modifiers);
      case COLUMNS -> new Step.Transform(frame -> frame.select(columnNames(frame, value)));
      case UPDATE_INCLUSIVE -> new Step.Transform(GraphFrame::updateInclusive);
      case UPDATE_EXCLUSIVE ->
          new Step.Transform(frame -> withoutExclusive(frame).generateExclusive());
      case SUBTREE_SUM, SUBGRAPH_SUM -> sum(argument, modifiers);
      case UNIFY -> new Step.Binary(value, (left, right) -> left.unify(right).left());
      case PLUS -> new Step.Binary(value, GraphFrame::add);
      case MINUS -> new Step.Binary(value, GraphFrame::subtract);
      case TIMES -> new Step.Binary(value, GraphFrame::multiply);
      case OVER -> new Step.Binary(value, GraphFrame::divide);
      default -> throw new IllegalArgumentException("no step: " + argument);
    };
  }

  private static Step filter(Argument argument, Arguments modifiers) {
    Selection selection =
        selection(argument, modifiers.last(Parameter.MATCH).map(a -> a.choice(Match.values())));
    Squash squash = modifiers.has(Parameter.NO_SQUASH) ? Squash.NONE : squash(modifiers);
    return new Step.Transform(frame -> frame.filter(selection, squash));
  }

  /** A condition judges each row alone, unless a rule for a node's rows is given. */
  private static Selection selection(Argument argument, Optional<Match> match) {
    if (argument.parameter() == Parameter.QUERY) {
      Query query = Query.parse(argument.value());
      return match.map(query::matching).orElse(query);
    }
    Condition condition = Condition.parse(argument.value());
    return match.isEmpty()
        ? condition
        : Query.builder().one(condition).build().matching(match.get());
  }

  private static Squash squash(Arguments modifiers) {
    return modifiers.has(Parameter.KEEP_INCLUSIVE)
        ? Squash.KEEP_INCLUSIVE
        : Squash.UPDATE_INCLUSIVE;
  }

  private static Step grouping(String column, Arguments modifiers) {
    Aggregates functions = Aggregates.of(modifiers);
    return new Step.Transform(
        frame ->
            functions.byColumn().isEmpty()
                ? functions
                    .general()
                    .map(function -> frame.groupBy(column, function))
                    .orElseGet(() -> frame.groupBy(column))
                : frame.groupBy(column, functions.spelledOut(frame)));
  }

  private static Step sum(Argument argument, Arguments modifiers) {
    String[] names = argument.value().split("=", 2);
    String input = names[0].strip();
    String output = names[names.length - 1].strip();
    if (output.isEmpty()) {
      throw argument.needs("a name after the '='");
    }
    Aggregates functions = Aggregates.of(modifiers);
    return new Step.Transform(
        frame -> {
          Aggregate function =
              functions.spelledOut(frame).getOrDefault(frame.column(input).name(), Aggregate.SUM);
          return argument.parameter() == Parameter.SUBTREE_SUM
              ? frame.subtreeSum(Map.of(input, output), function)
              : frame.subgraphSum(Map.of(input, output), function);
        });
  }

  private static String[] columnNames(GraphFrame frame, String list) {
    return frame.findColumn(list).isPresent()
        ? new String[] {list}
        : list.strip().split("\\s*,\\s*", -1);
  }

  /** Drops the exclusive values that an inclusive metric can give again. */
  private static GraphFrame withoutExclusive(GraphFrame frame) {
    Set<String> derivable =
        frame.inclusiveMetrics().stream()
            .map(name -> frame.column(name).info().metric())
            .filter(metric -> metric.combine() == Combine.SUM)
            .filter(metric -> new ToolStatistics(frame.run().metadata()).addsUp(metric.name()))
            .map(metric -> metric.partner().name())
            .collect(Collectors.toSet());
    List<Column> kept =
        frame.columns().stream()
            .filter(column -> column.info().inclusive() || !derivable.contains(column.name()))
            .toList();
    return new GraphFrame(frame.graph(), frame.rows(), kept, frame.run());
  }

  /** The functions given as {@code FUNCTION} and as {@code COLUMN=FUNCTION}. */
  private record Aggregates(Optional<Aggregate> general, Map<String, Aggregate> byColumn) {
    static Aggregates of(Arguments modifiers) {
      Optional<Aggregate> general = Optional.empty();
      Map<String, Aggregate> byColumn = new LinkedHashMap<>();
      for (Argument argument : modifiers.all(Parameter.AGGREGATE)) {
        int sign = argument.value().lastIndexOf('=');
        Aggregate function = Aggregate.named(argument.value().substring(sign + 1));
        if (sign < 0) {
          general = Optional.of(function);
        } else {
          byColumn.put(argument.value().substring(0, sign).strip(), function);
        }
      }
      return new Aggregates(general, byColumn);
    }

    /** A function per named column, and the general one, if given, for every other metric. */
    Map<String, Aggregate> spelledOut(GraphFrame frame) {
      Map<String, Aggregate> all = new HashMap<>();
      general.ifPresent(
          function ->
              frame.columns().stream()
                  .filter(c -> c.info().isMetric())
                  .forEach(c -> all.put(c.name(), function)));
      byColumn.forEach((name, function) -> all.put(frame.column(name).name(), function));
      return all;
    }
  }
}
