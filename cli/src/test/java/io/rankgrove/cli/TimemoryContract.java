package io.rankgrove.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Merging timemory's unmerged output must give what timemory itself gives for the same run. One run
 * is among the examples; the others are skipped where the reference files are absent.
 */
abstract class TimemoryContract {
  private static final Path REFERENCE = Path.of(System.getProperty("rankgrove.reference"));

  private static final Path EXAMPLES =
      Path.of(System.getProperty("rankgrove.home"), "examples/timemory");
  private static final String FLAT = "timemory";
  private static final String TREE = "timemory-tree";

  /** The files of one run, merged, collapsed over ranks and threads, and written in a format. */
  abstract String collapse(List<Path> files, String format) throws IOException;

  static Stream<String> runs() {
    return Stream.of(
        "ranks_threads",
        "components",
        "flat_scope",
        "timeline_scope",
        "permuted_paths",
        "uneven_recursive",
        "thread_bookmarks",
        "worker_siblings");
  }

  @ParameterizedTest
  @MethodSource("runs")
  void shouldGiveTimemorysCollapsedRecords(String run) throws IOException {
    for (String folder : List.of("per_thread", "per_rank")) {
      JsonNode actual = TimemoryJson.components(collapse(files(run, folder, false), FLAT));
      Map<String, JsonNode> expected = components(files(run, "collapsed", false));

      assertThat(actual.fieldNames())
          .toIterable()
          .containsExactlyInAnyOrderElementsOf(expected.keySet());
      expected.forEach((id, component) -> assertSameRecords(actual.required(id), component));
    }
  }

  @ParameterizedTest
  @MethodSource("runs")
  void shouldGiveTimemorysMergedTreeWithEveryLap(String run) throws IOException {
    for (List<Path> files :
        List.of(files(run, "per_thread", false), files(run, "per_rank", true))) {
      JsonNode actual = TimemoryJson.components(collapse(files, TREE));

      components(files(run, "tree_merged", true))
          .forEach((id, component) -> assertSameTree(actual.required(id), component));
    }
  }

  @Test
  void shouldMergeTheThreadsOwnTreesAsTimemoryDoesWhereItLosesNothing() throws IOException {
    JsonNode actual =
        TimemoryJson.components(collapse(reference("ranks_threads/fragments", true), TREE));

    components(files("ranks_threads", "tree_merged", true))
        .forEach((id, component) -> assertSameTree(actual.required(id), component));
  }

  @ParameterizedTest
  @CsvSource({"worker_siblings, three", "thread_bookmarks, in_fourth"})
  void shouldLoseNothingOfTheThreadsOwnTrees(String run, String lostByTimemory) throws IOException {
    List<Path> fragments = reference(run + "/fragments", true);
    Map<String, Long> given = new TreeMap<>();
    for (Path fragment : fragments) {
      addTimesByLabel(TimemoryJson.components(Files.readString(fragment)), given);
    }
    Map<String, Long> merged = new TreeMap<>();
    String tree = collapse(fragments, TREE);
    addTimesByLabel(TimemoryJson.components(tree), merged);

    assertThat(merged).isEqualTo(given).containsKey(lostByTimemory);
    assertThat(TimemoryJson.components(tree).at("/wall_clock/graph/0/0/children")).hasSize(1);
    assertThat(Files.readString(files(run, "tree_merged", true).get(0)))
        .doesNotContain(lostByTimemory);
  }

  private static void assertSameRecords(JsonNode actual, JsonNode expected) {
    Map<String, JsonNode> records = TimemoryJson.records(actual);
    assertThat(TimemoryJson.header(actual)).isEqualTo(TimemoryJson.header(expected));
    assertThat(records.keySet()).isEqualTo(TimemoryJson.records(expected).keySet());
    TimemoryJson.records(expected)
        .forEach(
            (key, wanted) -> {
              JsonNode record = requireNonNull(records.get(key));
              TimemoryJson.assertSameNumbers(key, record, wanted);
              for (String field : List.of("laps", "repr_data", "repr_display")) {
                TimemoryJson.assertClose(key, "/entry/" + field, record, wanted);
              }
            });
  }

  private static void assertSameTree(JsonNode actual, JsonNode expected) {
    Map<String, JsonNode> nodes = TimemoryJson.nodes(actual);
    assertThat(nodes.keySet()).isEqualTo(TimemoryJson.nodes(expected).keySet());
    TimemoryJson.nodes(expected)
        .forEach(
            (path, wanted) -> {
              JsonNode node = requireNonNull(nodes.get(path));
              for (String side : List.of("inclusive", "exclusive")) {
                TimemoryJson.assertSameNumbers(
                    side + " " + path, node.required(side), wanted.required(side));
              }
              assertThat(node.requiredAt("/inclusive/entry/laps"))
                  .as("laps of %s", path)
                  .isEqualTo(wanted.requiredAt("/inclusive/stats/count"));
            });
  }

  private static void addTimesByLabel(JsonNode components, Map<String, Long> times) {
    for (JsonNode node : components.findValues("node")) {
      long time = node.requiredAt("/inclusive/entry/accum").asLong();
      if (time != 0) {
        times.merge(node.required("prefix").asText(), time, Long::sum);
      }
    }
  }

  private static Map<String, JsonNode> components(List<Path> files) throws IOException {
    Map<String, JsonNode> components = new TreeMap<>();
    for (Path file : files) {
      TimemoryJson.components(Files.readString(file)).forEachEntry(components::put);
    }
    return components;
  }

  private static List<Path> files(String run, String folder, boolean trees) throws IOException {
    return run.equals("ranks_threads")
        ? list(EXAMPLES.resolve(run).resolve(folder), trees)
        : reference(run + "/" + folder, trees);
  }

  private static List<Path> reference(String folder, boolean trees) throws IOException {
    assumeTrue(Files.isDirectory(REFERENCE), "no reference files at " + REFERENCE);
    return list(REFERENCE.resolve("timemory").resolve(folder), trees);
  }

  private static List<Path> list(Path folder, boolean trees) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      List<Path> files =
          entries.filter(file -> file.toString().endsWith(".tree.json") == trees).sorted().toList();
      assertThat(files).isNotEmpty();
      return files;
    }
  }
}
