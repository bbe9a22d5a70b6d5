package io.rankgrove.readers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.frame.Graph;
import io.rankgrove.model.frame.GraphFrame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The layouts of Hatchet's {@code to_json} and {@code to_literal}, written with single quotes. */
class HatchetFilesTest {
  private static final String CHAIN =
      """
      'graph': [{'0': {'data': {'name': 'a', 'type': 'None'}, 'children': [1]},
                 '1': {'data': {'name': 'b'}, 'children': [2]},
                 '2': {'data': {'name': 'c'}, 'children': []}}]
      """;

  @TempDir Path directory;

  @Test
  void shouldReadRowsByRankAndThreadWhateverTheOrderOfFields() throws IOException {
    GraphFrame frame =
        read(
            """
            {'dataframe': [{'cost': 2, 'thread': 3, 'rank': 1.0, 'node': 1.0, 'file': 'b.c', 'line': 7},
                           {'node': 0, 'rank': 0, 'thread': '1,2', 'cost': 5}],
             'inclusive_metrics': ['cost'], 'units': {'cost': 'ms'}, %s}
            """
                .formatted(CHAIN));

    assertThat(rows(frame, "cost")).containsExactly("0.1 a 5.0", "1.3 a/b 2.0");
    assertThat(frame.inclusiveMetrics()).containsExactly("cost");
    assertThat(frame.column("cost").info().unit()).isEqualTo("ms");
    assertThat(frame.graph().text(1, "file")).isEqualTo("b.c");
    assertThat(frame.graph().text(1, "line")).isEqualTo("7");
    assertThat(frame.graph().text(0, "type")).isNull();
  }

  @Test
  void shouldLinkEachNodeToItsParentAndGiveItADepth() throws IOException {
    Graph graph = read("{%s, 'dataframe': [{'node': 2, 'time': 1}]}".formatted(CHAIN)).graph();

    assertThat(graph.roots()).containsExactly(0);
    assertThat(IntStream.range(0, 3).map(graph::depth)).containsExactly(0, 1, 2);
    assertThat(graph.path(2)).containsExactly("a", "b", "c");
  }

  @Test
  void shouldSquashAlthoughAListedMetricHasNoColumn() throws IOException {
    GraphFrame frame =
        read(
            """
            {%s, 'exclusive_metrics': ['time', 'Node order'],
             'dataframe': [{'node': 0, 'time': 1}, {'node': 2, 'time': 4}]}
            """
                .formatted(CHAIN));

    assertThat(frame.exclusiveMetrics()).containsExactly("time");
    assertThat(rows(frame.squash(), "time (inc)")).containsExactly("0.0 a 5.0", "0.0 a/c 4.0");
  }

  @Test
  void shouldKeepRowsOfNullsUnlessTheyAreListedAsFillers() throws IOException {
    GraphFrame frame =
        read(
            """
            {%s, 'filler_rows': [0, 2],
             'dataframe': [{'node': 0, 'time': null}, {'node': 1, 'time': NaN}, {'node': 2, 'time': 4}]}
            """
                .formatted(CHAIN));

    assertThat(rows(frame, "time")).containsExactly("0.0 a/b NaN", "0.0 a/b/c 4.0");
    assertThat(frame.columns()).hasSize(2);
  }

  @Test
  void shouldReadANodeThatTwoRootsShareOnce() throws IOException {
    GraphFrame frame =
        read(
            """
            {'graph': [{'0': {'data': {'name': 'a'}, 'children': [2]}, '2': {'data': {'name': 's'}}},
                       {'1': {'data': {'name': 'b'}, 'children': [2]}, '2': {'data': {'name': 's'}}}],
             'dataframe': [{'node': 0, 'time': 1}, {'node': 1, 'time': 2}, {'node': 2, 'time': 4}]}
            """);

    assertThat(rows(frame, "time")).containsExactly("0.0 a 1.0", "0.0 a/s 4.0", "0.0 b 2.0");
    assertThat(frame.graph().callers()[1]).containsExactly(0, 2);
  }

  @Test
  void shouldKeepBothParentsOfALiteralsSharedNodeAndTakeItsIdForNoMetric() throws IOException {
    String shared = "{'frame': {'name': 's'}, 'metrics': {'time': 4, '_hatchet_nid': 9}}";
    GraphFrame frame =
        read(
            """
            [{'children': [%s], 'frame': {'name': 'a'}, 'metrics': {'time': 1, '_hatchet_nid': 0}},
             {'frame': {'name': 'b'}, 'metrics': {'time': 2, '_hatchet_nid': 1}, 'children': [%s]}]
            """
                .formatted(shared, shared));

    assertThat(frame.exclusiveMetrics()).containsExactly("time");
    assertThat(rows(frame, "time")).containsExactly("0.0 a 1.0", "0.0 a/s 4.0", "0.0 b 2.0");
    assertThat(frame.graph().callers()[1]).containsExactly(0, 2);
  }

  @Test
  void shouldTakeALiteralsMetricsFromEveryRootAndItsTextsForNone() throws IOException {
    GraphFrame frame =
        read(
            """
            [{'frame': {'name': 'a'}, 'metrics': {'bytes (inc)': 8, 'owner': 'io'}},
             {'frame': {'name': 'b'}, 'metrics': {'time': 2}}]
            """);

    assertThat(frame.inclusiveMetrics()).containsExactly("bytes (inc)", "time (inc)");
    assertThat(frame.exclusiveMetrics()).containsExactly("bytes", "time");
    assertThat(frame.graph().text(0, "owner")).isEqualTo("io");
  }

  @Test
  void shouldKeepEqualSiblingsApartAndInOrderUntilASquash() throws IOException {
    String node = "{'frame': {'name': 'f'}, 'metrics': {'time': %d}}";
    GraphFrame frame = read(List.of(node, node, node).toString().formatted(4, 1, 2));

    assertThat(rows(frame, "time")).containsExactly("0.0 f 4.0", "0.0 f 1.0", "0.0 f 2.0");
    assertThat(rows(frame.squash(), "time")).containsExactly("0.0 f 7.0");
  }

  @Test
  void shouldWarnOfInfiniteValues() throws IOException {
    GraphFrame frame = read("[{'name': 'a', 'metrics': {'time': Infinity, 'calls': 1}}]");

    assertThat(frame.run().warnings()).singleElement().asString().contains("infinite");
  }

  @Test
  void shouldReadALiteralTenThousandDeepAndRefuseADeeperOne() throws IOException {
    String level = "[{'name': 'f', 'metrics': {'time': 1}, 'children': ";

    assertThat(read(level.repeat(10_000) + "[]" + "}]".repeat(10_000)).column("time (inc)").get(0))
        .isEqualTo(10_000);
    assertThatThrownBy(() -> read(level.repeat(10_001) + "[]" + "}]".repeat(10_001)))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("10,000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'graph': []}                                  | it lacks 'dataframe'
          {'graph': [], 'dataframe': [{'node': 4}]}      | node 4 is referred to
          {'graph': [], 'dataframe': [{'time': 4}]}      | has no 'node'
          {'graph': [], 'dataframe': [{'node': 'main'}]} | whole number, not 'main'
          {'graph': [], 'dataframe': [{'rank': 0.5}]}    | a rank must be a whole number
          {'graph': {}}                                  | line 1, column 11: 'graph' must be a list
          [{'metrics': {'time': 1}}]                     | has no name
          [{'name': 'a', 'children': {}}]                | 'children' must be a list
          [{'name': 'a', 'metrics': {'time': '1.5'}}]    | write a number without quotes
          [{'name': 'a', 'metrics': {'t': 1}}, {'name': 'b', 'metrics': {'t': 'n/a'}}] | metric 't'
          [{'name': 'a', 'children': [                   | ends too early
          """)
  void shouldNameTheFileAndTheCause(String content, String cause) {
    assertThatThrownBy(() -> read(content))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("profile.json: ", cause);
  }

  private GraphFrame read(String json) throws IOException {
    Path file = Files.writeString(directory.resolve("profile.json"), json.replace('\'', '"'));
    return Profiles.open(List.of(file), ReadOptions.DEFAULT).merge().frame();
  }

  /** Each row as {@code rank.thread path value}. */
  private static List<String> rows(GraphFrame frame, String column) {
    List<String> rows = new ArrayList<>();
    frame.forEachRow(
        row ->
            rows.add(
                "%s.%s %s %s"
                    .formatted(
                        row.location().rank(),
                        row.location().thread(),
                        String.join("/", frame.graph().path(row.nodeId())),
                        row.value(column))));
    return rows;
  }
}
