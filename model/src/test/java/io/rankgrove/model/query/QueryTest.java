package io.rankgrove.model.query;

import static io.rankgrove.model.frame.Frames.TIME;
import static io.rankgrove.model.frame.Frames.graph;
import static io.rankgrove.model.frame.Frames.show;
import static io.rankgrove.model.frame.Frames.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.frame.FrameBuilder;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Squash;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QueryTest {
  private static final GraphFrame APP =
      tree("main=1 main/io=2 main/io/alloc=3 main/solve=4 main/solve/MPI_Allreduce=9"
              + " main/solve/MPI_Allreduce/MPI_Send=6 main/solve/MPI_Allreduce/MPI_Send/poll=NaN"
              + " main/solve/kern1024=8")
          .updateInclusive();

  private static String found(Query query, GraphFrame frame) {
    return query.nodes(frame).stream()
        .mapToObj(id -> frame.graph().node(id).name())
        .collect(Collectors.joining(" "));
  }

  private static String found(String query) {
    return found(Query.parse(query), APP);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " ==> ",
      quoteCharacter = '^',
      textBlock =
          """
          MATCH (".",p)->("*") WHERE p."name" = "io" ==> io alloc
          MATCH ("*")->(".",q) WHERE q."name" ENDS WITH 'loc' ==> main io alloc
          MATCH (p)->("+")->(q) WHERE p."name" = "main" AND q."time" = 3 ==> main io alloc
          MATCH (p)->(3)->(q) WHERE p."depth" = 0 ==> main solve MPI_Allreduce MPI_Send poll
          MATCH (0,p) WHERE p."node_id" = 1 ==> io
          MATCH (p) WHERE p."name" =~ "MPI_[A-I]" ==> MPI_Allreduce
          MATCH (p) WHERE p."name" =~ "Send" OR p."depth" = 0 ==> main
          MATCH (p) WHERE p."depth" = -1 ==> alloc poll kern1024
          MATCH (p) WHERE p IS NOT LEAF AND p."time" <= 2 ==> main io
          MATCH (p)->(q) WHERE p."time" IS NOT NAN AND q."time" IS NAN ==> MPI_Send poll
          MATCH (p) WHERE p."time" IS INF OR p."time" IS NONE ==> poll
          MATCH (p) WHERE p."time" = 1 OR p."name" CONTAINS "o" AND NOT p."time" < 4 ==> main solve poll
          MATCH (p) WHERE {p."time" > 7} XOR {p."name" STARTS WITH "MPI"} ==> MPI_Send kern1024
          MATCH (p) WHERE {p.time = 1} OR {p.time = 2} AND {p.time > 1} ==> io
          {MATCH (p)->(*) WHERE p.name = solve} AND NOT {MATCH (*)->(p) WHERE p.name = poll} ==> kern1024
          match (p) where (p.time = 1 or p.time = 2) and p.name != "main" ==> io
          match (p) where p.time (inc) > 20 && not (p.Name == 'main') ==> solve
          MATCH (+, p) WHERE p.name in ("io", "poll") ==> io poll
          [{"name": "s.*"}, ["*", {"time": [">= 6", "< 10"]}]] ==> solve MPI_Allreduce MPI_Send kern1024
          [{"depth": 0}, 1, {"depth": -1}] ==> main io alloc solve kern1024
          [{"time": 2}, "+"] ==> io alloc
          [{"time": null}] ==> poll
          [('*', {'name': 'MPI_\\w+'}), {'name': '\\u0070oll'}] ==> MPI_Allreduce MPI_Send poll
          {"or": [[{"name": "io"}], {"and": [[{"time": "> 7"}], [{"depth": -1}]]}]} ==> io kern1024
          {"xor": [[{"time": "< 3"}], [{"time": "< 2"}], [{"time": "< 4"}]]} ==> main alloc
          {"not": [[{"name": "solve"}, "*"]]} ==> main io alloc
          """)
  void findsTheNodesOnMatchingPaths(String query, String expected) {
    assertThat(found(query)).isEqualTo(expected);
  }

  @Test
  void aStarGoesOnPastTheFirstNodeThatCouldEndThePath() {
    assertThat(found("MATCH (p)->(*)->(q) WHERE p.name = solve AND q.name STARTS WITH MPI_"))
        .isEqualTo("solve MPI_Allreduce MPI_Send");
  }

  @Test
  void whereAndTestsOnAVariableAreOptional() {
    assertThat(found("MATCH (5)")).isEqualTo("main solve MPI_Allreduce MPI_Send poll");
    assertThat(found("MATCH (p)->(q) WHERE q.name = alloc")).isEqualTo("io alloc");
  }

  @Test
  void aLeafTestMayComeFirstOrStandAloneInBraces() {
    assertThat(found("MATCH (p) WHERE p IS LEAF AND p.\"time\" > 5")).isEqualTo("kern1024");
    assertThat(found("MATCH (p) WHERE {p IS LEAF}")).isEqualTo("alloc poll kern1024");
  }

  @Test
  void valuesMayHoldBracesAndQuotes() {
    assertThat(found("MATCH (p) WHERE {p.name =~ \"kern\\d{4}\"}")).isEqualTo("kern1024");
    GraphFrame quotes = tree("say\"hi\"=1 other=1");
    assertThat(found(Query.parse("MATCH (p) WHERE p.name = 'say\"hi\"'"), quotes))
        .isEqualTo("say\"hi\"");
    assertThat(found(Query.parse("MATCH (p) WHERE p.name ENDS WITH \"\\\"\""), quotes))
        .isEqualTo("say\"hi\"");
  }

  @Test
  void anyAndAllApplyToQueriesInBracesAndToFramesWithoutRanks() {
    Query query = Query.parse("{MATCH (p) WHERE p.time > 5} AND {MATCH (p) WHERE p.time < 9}");
    GraphFrame ranks = tree("a=1,6 a/b=6,7 a/c=-,8 a/d=NaN,7 a/e=-,- a/f=1,10");
    assertThat(found(query, ranks)).isEqualTo("a b c d f");
    assertThat(found(query.matching(Match.ALL), ranks)).isEqualTo("b c");
    assertThat(found(query.matching(Match.ANY), APP)).isEqualTo("MPI_Send kern1024");
  }

  @Test
  void aQueryKeepsEveryRowOfItsNodes() {
    assertThat(show(tree("a=1,2 a/b=1,9").filter(Query.parse("[{\"time\": \"> 5\"}]")), "time"))
        .isEqualTo("b=1,9");
  }

  @Test
  void orBetweenVariablesNeedsOnlyOneOfThem() {
    String path = "MATCH (p)->(q) WHERE ";
    assertThat(found(path + "p.name = io OR q.name = poll")).isEqualTo("io alloc MPI_Send poll");
    assertThat(found(path + "NOT (p.name != io AND q.name != poll)"))
        .isEqualTo("io alloc MPI_Send poll");
    assertThat(found(path + "(p.name = io OR q.name = poll) AND (p.time = 6 OR q.time = 8)"))
        .isEqualTo("MPI_Send poll");
  }

  @Test
  void everyAlternativeOfAnObjectPatternMustMatchWhole() {
    assertThat(found("[{\"name\": \"m|io\"}]")).isEqualTo("io");
  }

  @Test
  void aComparisonIsAnOperatorAndANumberAndNothingElse() {
    assertThatThrownBy(() -> found("[{\"time\": \"> 1 and exit(3)\"}]"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("'time' holds numbers", "\">= 5\"");
  }

  @Test
  void nodesWithoutRowsCanBeWalkedAndNamed() {
    GraphFrame unsquashed = APP.filter(Condition.parse("time > 7"), Squash.NONE);
    assertThat(
            found(
                Query.parse("MATCH (p)->(*)->(q) WHERE p.name = main AND q.time < 9"), unsquashed))
        .isEqualTo("main solve kern1024");
  }

  @Test
  void aStarEndsOnACycle() {
    GraphFrame loop = graph("a=1 b=1 c=1 d=1 e=1", "a>b b>c c>b b>d c>e");
    assertThat(found(Query.parse("[{'name': 'a'}, '*', {'name': 'd'}]"), loop))
        .isEqualTo("a b c d");
  }

  @Test
  void manyStarsOnADeepChainStayPolynomial() {
    FrameBuilder builder = new FrameBuilder().metric(TIME);
    for (int level = 0; level < 10_000; level++) {
      builder.row(builder.add(level - 1, "f")).set("time", level);
    }
    Query query = Query.parse("MATCH " + "(*)->".repeat(40) + "(p) WHERE p.time = 8999");
    assertThat(builder.build().filter(query).graph().size()).isEqualTo(9_000);
  }

  @Test
  void theBuilderComposesStepsConditionsAndQueries() {
    Query mpi =
        Query.builder()
            .one(Condition.text("name", "solve"::equals))
            .oneOrMore(Condition.number("time", time -> time > 5).and(Condition.leaf().not()))
            .build();
    Query slow =
        Query.builder()
            .one(Condition.row(row -> row.value("time") > 7).or(Condition.leaf()))
            .build();
    assertThat(found(mpi, APP)).isEqualTo("solve MPI_Allreduce MPI_Send");
    assertThat(found(mpi.and(slow), APP)).isEqualTo("MPI_Allreduce");
    assertThat(found(mpi.or(slow).not(), APP)).isEqualTo("main io");
    assertThat(found(mpi.xor(slow), APP)).isEqualTo("alloc solve MPI_Send poll kern1024");
  }
}
