package io.rankgrove.views.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Message;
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
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Arguments.Argument;
import io.rankgrove.views.option.EnumWords;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.Option.Kind;
import io.rankgrove.views.option.OptionValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The options that are steps on a frame, and those that modify steps. */
final class StepOptions {
  /** A parsed step that still needs its modifiers. */
  @FunctionalInterface
  interface TypedStep {
    Step with(Arguments modifiers);
  }

  private enum Merged {
    THREADS,
    RANKS,
    ALL
  }

  static final Option<TypedStep> RANK =
      step(
          Kind.INTEGER,
          "rank",
          "N",
          "Keep one rank.",
          value -> plain(new Step.OneRank(index(value))));
  private static final Option<TypedStep> THREAD =
      step(
          Kind.INTEGER,
          "thread",
          "N",
          "Keep one thread.",
          value -> plain(new Step.OneThread(index(value))));
  private static final Option<TypedStep> COLLAPSE =
      step(
          "collapse",
          "threads|ranks|all",
          "Merge locations as timemory does.",
          value -> plain(new Step.Merge(Collapse.valueOf(value.choice(Merged.values()).name()))));
  static final Option<TypedStep> REDUCE =
      new Option<TypedStep>(
              Kind.TEXT,
              "reduce",
              "FUNCTION",
              "One row per node: mean, median, min, max or sum.",
              EnumWords.all(Aggregate.values()),
              value -> plain(new Step.Reduce(value.choice(Aggregate.values()))))
          .repeatable();
  private static final Option<TypedStep> WHERE =
      step(
          "where",
          "CONDITION",
          "Keep the rows that meet a condition, such as 'time > 5'.",
          StepOptions::where);
  private static final Option<TypedStep> QUERY =
      step(
          "query",
          "TEXT",
          "Keep the nodes on call paths that match: MATCH ... or JSON.",
          StepOptions::query);
  private static final Option<TypedStep> SQUASH =
      flag(
          "squash",
          "Remove nodes without rows, and merge equal siblings.",
          modifiers -> new Step.Transform(frame -> frame.squash(squash(modifiers))));
  private static final Option<TypedStep> FOLD_LIBRARIES =
      flag(
          "fold-libraries",
          "Make one node of each sampled call into a library.",
          plain(new Step.FoldLibraries()));
  private static final Option<TypedStep> GROUP_BY =
      step(
          "group-by",
          "COLUMN",
          "One node per value of a column, such as name or file.",
          value -> modifiers -> Aggregates.of(modifiers).grouping(value.text()));
  private static final Option<TypedStep> COLUMNS =
      step(
          "columns",
          "A,B",
          "Keep only these columns.",
          value -> transform(frame -> select(frame, value.text())));
  private static final Option<TypedStep> UPDATE_INCLUSIVE =
      flag(
          "update-inclusive",
          "Compute inclusive metrics from exclusive ones.",
          transform(GraphFrame::updateInclusive));
  private static final Option<TypedStep> UPDATE_EXCLUSIVE =
      flag(
          "update-exclusive",
          "Compute exclusive metrics from inclusive ones.",
          transform(
              frame -> frame.withinRanks(ranks -> withoutExclusive(ranks).generateExclusive())));
  private static final Option<TypedStep> SUBTREE_SUM =
      step(
          "subtree-sum",
          "COLUMN[=NEW]",
          "Add descendants, a shared one once per path.",
          value -> modifiers -> Aggregates.of(modifiers).sum(value, GraphFrame::subtreeSum));
  private static final Option<TypedStep> SUBGRAPH_SUM =
      step(
          "subgraph-sum",
          "COLUMN[=NEW]",
          "Add descendants, each once.",
          value -> modifiers -> Aggregates.of(modifiers).sum(value, GraphFrame::subgraphSum));
  private static final Option<TypedStep> UNIFY =
      binary(
          "unify",
          "Add the nodes of another source, and mark one-sided ones.",
          (left, right) -> left.unify(right).left());
  private static final Option<TypedStep> PLUS =
      binary("plus", "Add another source.", GraphFrame::add);
  private static final Option<TypedStep> MINUS =
      binary("minus", "Subtract another source.", GraphFrame::subtract);
  static final Option<TypedStep> TIMES =
      binary("times", "Multiply by another source.", GraphFrame::multiply);
  static final Option<TypedStep> OVER =
      binary("over", "Divide by another source.", GraphFrame::divide);

  private static final Option<Match> MATCH =
      Option.choice(
              "match",
              Match.values(),
              "Keep whole nodes, where a test holds on any or all of their rows.")
          .repeatable();
  private static final Option<Boolean> NO_SQUASH =
      Option.flag("no-squash", "Leave the graph whole when filtering.");
  private static final Option<Boolean> KEEP_INCLUSIVE =
      Option.flag("keep-inclusive", "Do not compute inclusive values anew in a squash.");

  static final List<Option<?>> STEPS =
      List.of(
          RANK,
          THREAD,
          COLLAPSE,
          REDUCE,
          WHERE,
          QUERY,
          SQUASH,
          FOLD_LIBRARIES,
          GROUP_BY,
          COLUMNS,
          UPDATE_INCLUSIVE,
          UPDATE_EXCLUSIVE,
          SUBTREE_SUM,
          SUBGRAPH_SUM,
          UNIFY,
          PLUS,
          MINUS,
          TIMES,
          OVER);
  static final List<Option<?>> MODIFIERS =
      List.of(MATCH, NO_SQUASH, KEEP_INCLUSIVE, Aggregates.OPTION);

  /** The steps that each modifier changes. */
  private static final Map<Option<?>, List<Option<?>>> MODIFIED =
      Map.of(
          MATCH,
          List.of(WHERE, QUERY),
          NO_SQUASH,
          List.of(WHERE, QUERY),
          KEEP_INCLUSIVE,
          List.of(WHERE, QUERY, SQUASH),
          Aggregates.OPTION,
          List.of(GROUP_BY, SUBTREE_SUM, SUBGRAPH_SUM));

  private StepOptions() {}

  static List<Step> parse(Arguments all) {
    Arguments given = all.withoutFalseFlags();
    List<Step> steps = new ArrayList<>();
    for (int at = 0; at < given.list().size(); at++) {
      Argument<?> argument = given.list().get(at);
      if (argument.value() instanceof TypedStep step) {
        steps.add(step.with(modifiersOf(given, at)));
      }
      List<Option<?>> targets = MODIFIED.get(argument.option());
      if (targets != null && targets.stream().noneMatch(given::has)) {
        throw new BadInputException(
            Message.of(
                "%s has no step to modify; it goes with %s",
                argument.option().mention(),
                Message.anyOption(targets.stream().map(Option::name).toArray(String[]::new))));
      }
    }
    return steps;
  }

  /** The modifiers typed right after a step, plus those typed elsewhere that it does not set. */
  private static Arguments modifiersOf(Arguments given, int step) {
    List<Argument<?>> own =
        given.list().stream()
            .skip(step + 1L)
            .takeWhile(argument -> !(argument.value() instanceof TypedStep))
            .toList();
    Stream<Argument<?>> others =
        given.list().stream()
            .filter(other -> own.stream().noneMatch(one -> one.option().equals(other.option())));
    return new Arguments(Stream.concat(others, own.stream()).toList(), given.wording());
  }

  private static Option<TypedStep> step(
      String name, String label, String description, Function<OptionValue, TypedStep> parser) {
    return step(Kind.TEXT, name, label, description, parser);
  }

  private static Option<TypedStep> step(
      Kind kind,
      String name,
      String label,
      String description,
      Function<OptionValue, TypedStep> parser) {
    return Option.of(kind, name, label, description, parser).repeatable();
  }

  private static Option<TypedStep> flag(String name, String description, TypedStep step) {
    return step(Kind.FLAG, name, "", description, value -> step);
  }

  private static Option<TypedStep> binary(
      String name, String description, BinaryOperator<GraphFrame> operation) {
    return step(
        Kind.SOURCE,
        name,
        "SOURCE",
        description,
        value -> plain(new Step.Binary(value.text(), operation)));
  }

  private static TypedStep plain(Step step) {
    return modifiers -> step;
  }

  private static TypedStep transform(UnaryOperator<GraphFrame> operation) {
    return plain(new Step.Transform(operation));
  }

  private static GraphFrame select(GraphFrame frame, String list) {
    return frame.findColumn(list).isPresent()
        ? frame.select(list)
        : frame.select(list.strip().split("\\s*,\\s*", -1));
  }

  private static int index(OptionValue value) {
    return (int) value.integer(0, Integer.MAX_VALUE);
  }

  /** A condition judges each row alone, unless a rule for a node's rows is given. */
  private static TypedStep where(OptionValue value) {
    Condition condition = Condition.parse(value.text());
    return filter(
        value, condition, match -> Query.builder().one(condition).build().matching(match));
  }

  private static TypedStep query(OptionValue value) {
    Query query = Query.parse(value.text());
    return filter(value, query, query::matching);
  }

  private static TypedStep filter(
      OptionValue value, Selection byDefault, Function<Match, Selection> matching) {
    return modifiers -> {
      Selection selection = modifiers.get(MATCH).map(matching).orElse(byDefault);
      Squash squash = modifiers.has(NO_SQUASH) ? Squash.NONE : squash(modifiers);
      return new Step.Filter(selection, squash, value.option());
    };
  }

  private static Squash squash(Arguments modifiers) {
    return modifiers.has(KEEP_INCLUSIVE) ? Squash.KEEP_INCLUSIVE : Squash.UPDATE_INCLUSIVE;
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
}
