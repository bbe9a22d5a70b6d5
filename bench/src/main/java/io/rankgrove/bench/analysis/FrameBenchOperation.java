package io.rankgrove.bench.analysis;

import static io.rankgrove.bench.analysis.FrameBenchProfile.MIDDLE_TIME;
import static io.rankgrove.bench.analysis.FrameBenchProfile.MPI;
import static io.rankgrove.bench.analysis.FrameBenchProfile.SOLVER;
import static io.rankgrove.bench.analysis.FrameBenchProfile.TIME;
import static java.util.stream.Collectors.toSet;

import io.rankgrove.model.frame.Aggregate;
import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Location;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.model.query.Condition;
import io.rankgrove.model.query.Query;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** An operation on a seeded profile, with the test of its result. */
record FrameBenchOperation(
    String key, String label, Supplier<GraphFrame> work, Predicate<GraphFrame> isRight) {
  private static final String CONDITION = "time > " + MIDDLE_TIME;
  private static final String QUERY =
      "MATCH (p)->(*)->(q) WHERE p.name STARTS WITH '%s' AND q.name STARTS WITH '%s' AND q.%s"
          .formatted(SOLVER, MPI, CONDITION);

  static List<FrameBenchOperation> all(int nodes, int ranks) {
    GraphFrame profile = FrameBenchProfile.frame(nodes, ranks, 1);
    GraphFrame other = FrameBenchProfile.frame(nodes, ranks, 2);
    Column time = profile.column(TIME.name());
    IntPredicate isSlow = row -> time.get(row) > MIDDLE_TIME;
    BitSet matched = matchedNodes(profile, isSlow);
    FrameBenchChecksum whole = kept(profile, row -> true);
    long unionSize = nodes + countNewPaths(profile.graph(), other.graph());
    return List.of(
        new FrameBenchOperation(
            "filterSquash",
            "Filter with squash",
            () -> profile.filter(Condition.parse(CONDITION)),
            holds(kept(profile, isSlow), 1)),
        new FrameBenchOperation(
            "updateInclusive",
            "Inclusive update",
            profile.select(TIME.name())::updateInclusive,
            holds(whole, 1)),
        new FrameBenchOperation(
            "querySquash",
            "Query with squash",
            () -> profile.filter(Query.parse(QUERY)),
            holds(kept(profile, row -> matched.get(profile.rows().node(row))), 1)),
        new FrameBenchOperation(
            "reduce",
            "Reduce to the mean",
            () -> profile.reduce(Aggregate.MEAN),
            holds(FrameBenchChecksum.expected(profile, row -> true, rank -> Location.MERGED), ranks)
                .and(result -> result.rows().size() == nodes)),
        new FrameBenchOperation(
            "subtract",
            "Subtract",
            () -> profile.subtract(other),
            holds(whole.minus(kept(other, row -> true)), 1)
                .and(result -> result.graph().size() == unionSize)));
  }

  void check(GraphFrame result) {
    if (!isRight.test(result)) {
      throw new OperationFailedException("the result of '" + label + "' is wrong");
    }
  }

  private static FrameBenchChecksum kept(GraphFrame profile, IntPredicate rows) {
    return FrameBenchChecksum.expected(profile, rows, rank -> rank);
  }

  private static Predicate<GraphFrame> holds(FrameBenchChecksum expected, int factor) {
    return result -> FrameBenchChecksum.of(result, factor).equals(expected);
  }

  private static long countNewPaths(Graph old, Graph changed) {
    Set<List<String>> known = IntStream.range(0, old.size()).mapToObj(old::path).collect(toSet());
    return IntStream.range(0, changed.size())
        .filter(id -> !known.contains(changed.path(id)))
        .count();
  }

  /** The query's answer, found by walking up from each slow call to its outermost solver. */
  private static BitSet matchedNodes(GraphFrame profile, IntPredicate isSlow) {
    Graph graph = profile.graph();
    BitSet slow = new BitSet();
    for (int row = 0; row < profile.rows().size(); row++) {
      if (isSlow.test(row)) {
        slow.set(profile.rows().node(row));
      }
    }
    BitSet matched = new BitSet();
    for (int call : slow.stream().filter(id -> graph.node(id).name().startsWith(MPI)).toArray()) {
      BitSet path = new BitSet();
      for (int id = call; id != Graph.NO_PARENT; id = graph.parent(id)) {
        path.set(id);
        if (graph.node(id).name().startsWith(SOLVER)) {
          matched.or(path);
        }
      }
    }
    return matched;
  }
}
