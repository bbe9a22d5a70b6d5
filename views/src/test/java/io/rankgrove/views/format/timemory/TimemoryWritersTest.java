package io.rankgrove.views.format.timemory;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimemoryWritersTest {
  private static final Path EXAMPLES =
      Path.of(System.getProperty("rankgrove.home"), "examples/timemory");
  private static final Path PER_THREAD = EXAMPLES.resolve("ranks_threads/per_thread/wall.json");
  private static final String TIME = "wall_clock (inc)";

  private final Path file;

  TimemoryWritersTest(@TempDir Path directory) {
    file = directory.resolve("written.json");
  }

  @Test
  void shouldKeepEveryComponentRankAndThreadInTheFlatLayout() throws IOException {
    GraphFrame original = read(EXAMPLES.resolve("components"));
    flat(original);
    GraphFrame again = read(file);

    assertThat(again.inclusiveMetrics()).isEqualTo(original.inclusiveMetrics()).hasSize(8);
    assertThat(again.rows().locations()).isEqualTo(original.rows().locations());
    for (String metric : original.inclusiveMetrics()) {
      assertThat(Fragments.entries(again, metric)).isEqualTo(Fragments.entries(original, metric));
    }
  }

  @ParameterizedTest
  @CsvSource({"NONE, |0|0>>> main", "THREADS, |0>>> main", "RANKS, |0>>> main", "ALL, >>> main"})
  void shouldTagWhatIsNotCollapsed(Collapse collapse, String prefix) throws IOException {
    JsonNode written = flat(read(PER_THREAD).collapse(collapse));

    assertThat(written.at("/wall_clock/ranks/0/graph/0/prefix").asText()).isEqualTo(prefix);
  }

  @Test
  void shouldKeepAWorkersPathThroughAncestorsWithoutValues() throws IOException {
    GraphFrame worker = read(PER_THREAD).selectRank(2).selectThread(3);
    List<String> expected = Fragments.entries(worker, TIME);

    flat(worker);
    assertThat(Fragments.entries(read(file), TIME)).isEqualTo(expected).hasSize(3);
    tree(worker);
    assertThat(Fragments.entries(read(file), TIME)).isEqualTo(expected);
  }

  @Test
  void shouldGiveBackAValueThatDiffersFromAccumAndAComponentWithoutAccum() throws IOException {
    Files.writeString(
        file,
        """
        {"timemory":{
          "papi_vector":{"type":["a","b"],"unit_value":[1,1],"unit_repr":["",""],"ranks":[
            {"rank":0,"graph":[{"hash":1,"prefix":">>> m","depth":0,"entry":{"laps":2,"value":[1,5],"accum":[4,5]}}]},
            {"rank":1,"graph":[{"hash":1,"prefix":">>> m","depth":0,"entry":{"laps":1,"value":[3,2],"accum":[3,2]}}]}]},
          "trip_count":{"graph":[{"hash":1,"prefix":">>> m","depth":0,"entry":{"laps":3,"value":3}}]}}}""");
    JsonNode written = flat(read(file).collapse(Collapse.ALL));

    assertThat(written.fieldNames()).toIterable().containsExactly("papi_vector", "trip_count");
    assertThat(written.at("/papi_vector/ranks/0/graph/0/entry").toString())
        .contains("\"laps\":3,\"value\":[4,7],\"accum\":[7,7]");
    assertThat(written.at("/trip_count/ranks/0/graph/0/entry").toString())
        .contains("\"value\":3")
        .doesNotContain("accum");
  }

  @Test
  void shouldFoldPathsWithEqualKeysOnlyInTheFlatLayout() throws IOException {
    GraphFrame frame =
        frame(Fragments.INCLUSIVE_TIME, "main/solve/unpack/send=1", "main/unpack/solve/send=2");

    assertThat(flat(frame).findParents("prefix"))
        .filteredOn(record -> record.get("prefix").asText().endsWith("send"))
        .singleElement()
        .satisfies(
            send -> assertThat(send.get("rolling_hash").asText()).isEqualTo("11556882580981298979"))
        .satisfies(send -> assertThat(send.at("/entry/accum").asInt()).isEqualTo(3));
    assertThat(tree(frame).findValuesAsText("prefix")).filteredOn("send"::equals).hasSize(2);
  }

  @Test
  void shouldMakeAComponentOfAnyOtherMetric() throws IOException {
    GraphFrame frame = frame(Fragments.INCLUSIVE_TIME, "main=2.5", "main/a=1");

    assertThat(flat(frame).at("/time/unit_repr").asText()).isEqualTo("sec");
    assertThat(Fragments.entries(read(file), "time (inc)"))
        .isEqualTo(Fragments.entries(frame, "time (inc)"));
    tree(frame);
    assertThat(Fragments.entries(read(file), "time")).isEqualTo(Fragments.entries(frame, "time"));
  }

  @Test
  void shouldSumAMetricThatTheFrameHasOnlyExclusive() throws IOException {
    JsonNode main =
        tree(frame(Fragments.TIME, "main=2", "main/a=1").select("time"))
            .at("/time/mpi/0/0/children/0/node");

    assertThat(main.at("/inclusive/entry/accum").asInt()).isEqualTo(3);
    assertThat(main.at("/exclusive/entry/accum").asInt()).isEqualTo(2);
  }

  @Test
  void shouldGiveASquashedNodeTheKeyOfItsNewPlace() throws IOException {
    GraphFrame frame = frame(Fragments.TIME, "main=4", "main/a=2", "main/a/b=1");
    flat(frame.filter(row -> !row.node().label().equals("a")));

    assertThat(read(file).graph().path(1)).containsExactly("main", "b");
  }

  @Test
  void shouldIgnoreAHeaderInTheMetadataThatIsNoneOfTheReaders() throws IOException {
    Fragment.Builder fragment =
        Fragments.of(Fragments.INCLUSIVE_TIME, "main=1")
            .metadata(Map.of("timemory.time", "{\"layout\":{}}", "timemory.x", "["));

    assertThat(flat(Fragments.merge(fragment).frame()).at("/time/type").asText()).isEqualTo("time");
  }

  @Test
  void shouldWriteATreeTenThousandDeep() throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      TimemoryTreeWriter.write(
          Fragments.merge(Fragments.tree(10_000, node -> node - 1)).frame(), out);
    }

    assertThat(read(file).graph().depth(9_999)).isEqualTo(9_999);
  }

  private static GraphFrame frame(Metric metric, String... entries) {
    return Fragments.merge(Fragments.of(metric, entries)).frame();
  }

  private static GraphFrame read(Path path) {
    return Profiles.open(List.of(path), ReadOptions.DEFAULT).merge().frame();
  }

  private JsonNode flat(GraphFrame frame) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      TimemoryFlatWriter.write(frame, out);
    }
    return written();
  }

  private JsonNode tree(GraphFrame frame) throws IOException {
    try (OutputStream out = Files.newOutputStream(file)) {
      TimemoryTreeWriter.write(frame, out);
    }
    return written();
  }

  private JsonNode written() throws IOException {
    return new ObjectMapper().readTree(file.toFile()).required("timemory");
  }
}
