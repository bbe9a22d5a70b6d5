package io.rankgrove.model.query;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.frame.Frames;
import io.rankgrove.model.frame.GraphFrame;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Sets all three ways to write a query against a matcher that tries every path. */
class QueryPropertiesTest {
  private static final List<String> QUANTIFIERS = List.of(".", "*", "+", "2");

  /** A name of null passes every name, and a time of -1 every node. */
  private record Step(String quantifier, String name, int timeAbove) {}

  @Property(tries = 600, seed = "6")
  void queriesAgreeWithABruteForceMatcher(
      @ForAll long seed, @ForAll boolean isTree, @ForAll Match match) {
    Random random = new Random(seed);
    GraphFrame frame = Frames.random(random, 1 + random.nextInt(isTree ? 25 : 8), isTree);
    List<Step> steps =
        Stream.generate(
                () ->
                    new Step(
                        QUANTIFIERS.get(random.nextInt(4)),
                        random.nextBoolean()
                            ? null
                            : String.valueOf((char) ('a' + random.nextInt(3))),
                        random.nextInt(3) > 0 ? -1 : random.nextInt(8)))
            .limit(1 + random.nextInt(4))
            .toList();

    BitSet expected = new BruteForce(frame, match, steps).nodes();

    for (Query query : List.of(asString(steps), asObjects(steps), built(steps))) {
      assertThat(query.matching(match).nodes(frame)).as(steps.toString()).isEqualTo(expected);
    }
  }

  private static Query asString(List<Step> steps) {
    List<String> path = new ArrayList<>();
    List<String> tests = new ArrayList<>();
    for (Step step : steps) {
      String variable = "v" + path.size();
      path.add("('" + step.quantifier() + "', " + variable + ")");
      if (step.name() != null) {
        tests.add(variable + ".name = " + step.name());
      }
      if (step.timeAbove() >= 0) {
        tests.add(variable + ".time > " + step.timeAbove());
      }
    }
    return Query.parse(
        "MATCH "
            + String.join("->", path)
            + (tests.isEmpty() ? "" : " WHERE ")
            + String.join(" AND ", tests));
  }

  private static Query asObjects(List<Step> steps) {
    return Query.parse(
        steps.stream()
            .map(
                step ->
                    "['%s', {'name': '%s', 'time': [%s]}]"
                        .formatted(
                            step.quantifier(),
                            step.name() == null ? ".*" : step.name(),
                            step.timeAbove() < 0 ? "" : "'> " + step.timeAbove() + "'"))
            .toList()
            .toString());
  }

  private static Query built(List<Step> steps) {
    Query.Builder builder = Query.builder();
    for (Step step : steps) {
      Condition condition =
          (step.name() == null ? Condition.ALWAYS : Condition.text("name", step.name()::equals))
              .and(
                  step.timeAbove() < 0
                      ? Condition.ALWAYS
                      : Condition.number("time", t -> t > step.timeAbove()));
      switch (step.quantifier()) {
        case "." -> builder.one(condition);
        case "*" -> builder.zeroOrMore(condition);
        case "+" -> builder.oneOrMore(condition);
        default -> builder.exactly(2, condition);
      }
    }
    return builder.build();
  }

  /** Walks every path, remembering its nodes as a bit mask; a repeated state ends a cycle. */
  private record BruteForce(GraphFrame frame, Match match, List<Step> steps) {
    private record State(int last, int step, int taken, long path) {}

    BitSet nodes() {
      Set<State> seen = new HashSet<>();
      explore(new State(-1, 0, 0, 0), seen);
      long found =
          seen.stream()
              .filter(s -> s.step() == steps.size())
              .mapToLong(State::path)
              .reduce(0, (a, b) -> a | b);
      return BitSet.valueOf(new long[] {found});
    }

    private void explore(State at, Set<State> seen) {
      if (!seen.add(at) || at.step() == steps.size()) {
        return;
      }
      Step step = steps.get(at.step());
      int least = step.quantifier().equals("*") ? 0 : step.quantifier().equals("2") ? 2 : 1;
      if (at.taken() >= least) {
        explore(new State(at.last(), at.step() + 1, 0, at.path()), seen);
      }
      if (at.taken() < least || "*+".contains(step.quantifier())) {
        int[] next =
            at.last() < 0
                ? IntStream.range(0, frame.graph().size()).toArray()
                : frame.graph().children(at.last());
        for (int id : next) {
          if (passes(id, step)) {
            explore(
                new State(id, at.step(), Math.min(least, at.taken() + 1), at.path() | 1L << id),
                seen);
          }
        }
      }
    }

    private boolean passes(int id, Step step) {
      List<Boolean> perRow = new ArrayList<>();
      frame.forEachRow(
          row -> {
            if (row.nodeId() == id) {
              perRow.add(row.value("time") > step.timeAbove());
            }
          });
      boolean time = perRow.contains(true) && (match == Match.ANY || !perRow.contains(false));
      return (step.name() == null || step.name().equals(frame.graph().node(id).name()))
          && (step.timeAbove() < 0 || time);
    }
  }
}
