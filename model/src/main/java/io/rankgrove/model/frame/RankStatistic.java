package io.rankgrove.model.frame;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How a frame's numbers follow from those of single ranks and threads. Statistics do not add up:
 * the maxima of two paths may be those of different ranks. Nor do ratios and products. So an
 * operation that adds is taken on the inputs, and the formula is applied anew.
 *
 * @param function the statistic; of several, one that does not add up; a sum for a mere ratio
 * @param inputs one on the frame's graph, or two whose graphs unite to it. They are held softly,
 *     since a program may collect many small results of large frames.
 * @param steps the formulas down to the unreduced frames, which bounds recursion; 0 if lost
 * @param values how many numbers the unreduced frames have
 */
record RankStatistic(
    Reduction function,
    SoftReference<List<GraphFrame>> inputs,
    Function<List<GraphFrame>, GraphFrame> formula,
    int steps,
    long values) {
  private static final int MOST_STEPS = 32;

  private RankStatistic(
      Reduction function,
      List<GraphFrame> inputs,
      Function<List<GraphFrame>, GraphFrame> formula,
      int steps) {
    this(
        function,
        new SoftReference<>(inputs),
        formula,
        steps,
        inputs.stream()
            .mapToLong(
                f -> Math.max((long) f.rows().size() * f.columns().size(), f.unreducedValues()))
            .sum());
  }

  static GraphFrame reduce(GraphFrame frame, Collapse over, Reduction function) {
    GraphFrame result = Collapsing.reduce(frame, over, function);
    boolean isLinear =
        result.rows().locations().size() == frame.rows().locations().size()
            || function == Aggregate.SUM
            || (function == Aggregate.MEAN && hasOnlySumsWithoutGaps(frame));
    return derived(
        result,
        isLinear ? null : function,
        List.of(frame),
        inputs -> inputs.get(0).reduce(over, function));
  }

  /** Then a sum of means is the mean of the sums. */
  private static boolean hasOnlySumsWithoutGaps(GraphFrame frame) {
    return IntStream.range(1, frame.rows().locations().size()).allMatch(frame.rows()::repeats)
        && frame.columns().stream()
            .filter(column -> column.info().isAmount())
            .allMatch(
                column ->
                    column.info().combine().equals(Optional.of(Combine.SUM))
                        && column.info().metric().combine() == Combine.SUM
                        && Arrays.stream(column.values()).noneMatch(Double::isNaN));
  }

  /** Takes an operation that keeps the graph, and adds no values of different nodes. */
  static GraphFrame apply(GraphFrame frame, UnaryOperator<GraphFrame> operation) {
    return derived(
        operation.apply(frame), null, List.of(frame), inputs -> apply(inputs.get(0), operation));
  }

  /** The columns that only the right frame has are dropped, so no later step may see them. */
  static GraphFrame calculate(GraphFrame left, Arithmetic operation, GraphFrame right) {
    return derived(
        operation.apply(left, right),
        operation == Arithmetic.MULTIPLY || operation == Arithmetic.DIVIDE ? Aggregate.SUM : null,
        List.of(left, right.selecting(left.columns().stream().map(Column::info).toList())),
        both -> calculate(both.get(0), operation, both.get(1)));
  }

  /** The result of an operation that works row by row on the union of two graphs. */
  static GraphFrame combined(
      GraphFrame result, GraphFrame left, GraphFrame right, BinaryOperator<GraphFrame> operation) {
    return derived(
        result,
        null,
        List.of(left, right),
        both -> {
          GraphFrame again = operation.apply(both.get(0), both.get(1));
          return combined(again, both.get(0), both.get(1), operation);
        });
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
      function = function == null || addsUp(function) ? earlier.function : function;
      steps += earlier.steps;
      isLost |= earlier.steps == 0;
    }
    if (function == null) {
      return result;
    }
    RankStatistic statistic = new RankStatistic(function, inputs, formula, steps);
    return result.withStatistic(isLost || steps > MOST_STEPS ? statistic.lost() : statistic);
  }

  /** Whether sums of its results mean something, if only over the same ranks. */
  static boolean addsUp(Reduction function) {
    return function == Aggregate.MEAN || function == Aggregate.SUM;
  }

  /** False for good once they are lost, or the heap has run short. */
  boolean hasInputs() {
    List<GraphFrame> held = inputs.get();
    return steps > 0
        && held != null
        && held.stream()
            .map(GraphFrame::statistic)
            .filter(Objects::nonNull)
            .allMatch(RankStatistic::hasInputs);
  }

  /** Null if the numbers may be added as they are. */
  @Nullable RankStatistic lost() {
    return addsUp(function) ? null : new RankStatistic(function, List.of(), all -> all.get(0), 0);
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

  GraphFrame evaluate(UnaryOperator<GraphFrame> change) {
    return formula.apply(changedInputs(change));
  }

  RankStatistic changed(UnaryOperator<GraphFrame> change) {
    return new RankStatistic(function, changedInputs(change), formula, steps);
  }

  /** Changes every unreduced frame, which has the graph of the reduced one by then. */
  private List<GraphFrame> changedInputs(UnaryOperator<GraphFrame> change) {
    if (steps == 0) {
      throw refusal();
    }
    List<GraphFrame> held = inputs.get();
    if (held == null || !hasInputs()) {
      throw new BadInputException(
          "this needs the rows that the frame was computed from, which were let go when the heap ran"
              + " short; filter, group and sum before you reduce or divide, or give Java more heap");
    }
    GraphFrame first = held.get(0);
    if (held.size() == 1) {
      return List.of(first.withinRanks(change));
    }
    GraphFrame second = held.get(1);
    GraphUnion union = new GraphUnion(first.graph(), second.graph());
    return List.of(
        first.withinRanks(ranks -> change.apply(placed(ranks, union.graph, union.leftIds))),
        second.withinRanks(ranks -> change.apply(placed(ranks, union.graph, union.rightIds))));
  }

  BadInputException refusal() {
    return new BadInputException(
        ("this would add up numbers that are each the %s over ranks or threads, and may be those of"
                + " different ones; filter, group and sum before you reduce, or do not squash"
                + " (in Java, filter with Squash.NONE, or compute columns as ColumnInfo.plain)")
            .formatted(name()));
  }

  private static GraphFrame placed(GraphFrame frame, Graph union, int[] ids) {
    return frame.moved(union, RowSource.of(frame).toNodes(ids));
  }
}
