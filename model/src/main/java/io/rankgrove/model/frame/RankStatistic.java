package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a frame's numbers follow from those of single ranks and threads. Statistics do not add up:
 * the maxima of two paths may be those of different ranks. So an operation that adds is taken on
 * the inputs, and the formula is applied anew.
 *
 * @param function the statistic; of several, one that is no mean
 * @param inputs one on the frame's graph, or two whose graphs unite to it; none if they are lost
 * @param steps the formulas down to the unreduced frames, which bounds recursion and memory
 */
record RankStatistic(
    Reduction function,
    List<GraphFrame> inputs,
    Function<List<GraphFrame>, GraphFrame> formula,
    int steps) {
  private static final int MOST_STEPS = 32;

  static GraphFrame reduce(GraphFrame frame, Collapse over, Reduction function) {
    GraphFrame result = Collapsing.reduce(frame, over, function);
    boolean merged = result.rows().locations().size() < frame.rows().locations().size();
    return derived(
        result,
        merged && function != Aggregate.SUM ? function : null,
        List.of(frame),
        inputs -> inputs.get(0).reduce(over, function));
  }

  /** Takes an operation that keeps the graph, and adds no values of different nodes. */
  static GraphFrame apply(GraphFrame frame, UnaryOperator<GraphFrame> operation) {
    return derived(
        operation.apply(frame), null, List.of(frame), inputs -> apply(inputs.get(0), operation));
  }

  /** Takes an operation that works row by row on the union of two graphs. */
  static GraphFrame apply(GraphFrame left, GraphFrame right, BinaryOperator<GraphFrame> operation) {
    return combined(operation.apply(left, right), left, right, operation);
  }

  /** The same with the result at hand. */
  static GraphFrame combined(
      GraphFrame result, GraphFrame left, GraphFrame right, BinaryOperator<GraphFrame> operation) {
    return derived(
        result, null, List.of(left, right), both -> apply(both.get(0), both.get(1), operation));
  }

  private static GraphFrame derived(
      GraphFrame result,
      @Nullable Reduction own,
      List<GraphFrame> inputs,
      Function<List<GraphFrame>, GraphFrame> formula) {
    Reduction function = own;
    int steps = 1;
    boolean isLost = false;
    for (RankStatistic earlier :
        inputs.stream().map(GraphFrame::statistic).filter(Objects::nonNull).toList()) {
      function = function == null || function == Aggregate.MEAN ? earlier.function : function;
      steps += earlier.steps;
      isLost |= earlier.isLost();
    }
    if (function == null) {
      return result;
    }
    RankStatistic statistic = new RankStatistic(function, inputs, formula, steps);
    return result.withStatistic(isLost || steps > MOST_STEPS ? statistic.lost() : statistic);
  }

  boolean isLost() {
    return inputs.isEmpty();
  }

  /** Null for a mean, which adds up over the same ranks. */
  @Nullable RankStatistic lost() {
    return function == Aggregate.MEAN
        ? null
        : new RankStatistic(function, List.of(), all -> all.get(0), 0);
  }

  /** Whether it makes no difference if this is applied to nodes before or after the statistic. */
  boolean commutesWith(Reduction other) {
    return steps == 1 && other == function && (other == Aggregate.MAX || other == Aggregate.MIN);
  }

  String name() {
    return function instanceof Aggregate known
        ? known.name().toLowerCase(Locale.ROOT)
        : "statistic";
  }

  GraphFrame evaluate() {
    return formula.apply(inputs);
  }

  /** Changes every unreduced frame, which has the graph of the reduced one by then. */
  RankStatistic changed(UnaryOperator<GraphFrame> change) {
    if (isLost()) {
      throw refusal();
    }
    GraphFrame first = inputs.get(0);
    if (inputs.size() == 1) {
      return new RankStatistic(function, List.of(first.withinRanks(change)), formula, steps);
    }
    GraphFrame second = inputs.get(1);
    GraphUnion union = new GraphUnion(first.graph(), second.graph());
    List<GraphFrame> both =
        List.of(
            first.withinRanks(ranks -> change.apply(placed(ranks, union.graph, union.leftIds))),
            second.withinRanks(ranks -> change.apply(placed(ranks, union.graph, union.rightIds))));
    return new RankStatistic(function, both, formula, steps);
  }

  BadInputException refusal() {
    return new BadInputException(
        ("this would add up numbers that are each the %s over ranks or threads, and may be those of"
                + " different ones; filter, group and sum before you reduce")
            .formatted(name()));
  }

  private static GraphFrame placed(GraphFrame frame, Graph union, int[] ids) {
    return frame.moved(union, RowSource.of(frame).toNodes(ids));
  }
}
