package io.rankgrove.readers.internal.hatchet;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.frame.Column;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Reading;
import io.rankgrove.readers.Samples;
import io.rankgrove.readers.Variants;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Frames as release 0.1 wrote them, without ids for a tree and without rules to combine by. */
class FrameJsonTest {
  private static final String TREE =
      """
      {"exclusive": ["peak", "time"], "inclusive": ["time (inc)"], "index": ["node", "rank"],
       "units": {"time": "sec", "time (inc)": "sec", "peak": "MB"},
       "parameters": {"size": "8"}, "metadata": {}, "warnings": ["no data from rank 2"],
       "job": "run", "state": "stalled",
       "rows": [
        {"path": ["f", "g"], "rank": 0, "values": {"peak": 9, "time": 1, "laps.time": 2, "time (inc)": 1}},
        {"path": ["f"], "rank": 1, "values": {"time": 2, "time (inc)": 5}, "attributes": {"line": "1"}},
        {"path": ["f", "g"], "rank": 1, "values": {"peak": 7, "time": 3, "time (inc)": 3}},
        {"path": ["f"], "rank": 1, "values": {"time": 4, "time (inc)": 9}, "attributes": {"line": "2"}},
        {"path": ["f", "g"], "rank": 1, "values": {"peak": null, "time": 5, "time (inc)": 5}}]}
      """;

  private static final String GRAPH =
      """
      {"exclusive": ["time"], "inclusive": [], "index": ["node"], "units": {"time": "sec"},
       "root_ids": [0], "edge_ids": [[0, 1], [1, 2], [2, 1]], "nodes_without_rows": ["ping"],
       "rows": [{"name": "main", "id": 0, "values": {"time": 1}},
                {"name": "pong", "id": 2, "values": {"time": 2}}]}
      """;

  @TempDir Path directory;

  @Test
  void shouldKeepSiblingsOfOneNameApartAndSayWhatTheFileDoesNot() throws IOException {
    GraphFrame frame = Reading.job(write(TREE)).frame();

    assertThat(Samples.calls(frame)).containsExactly(">f", ">f", "f>g", "f>g");
    assertThat(Fragments.entries(frame, "time"))
        .containsExactlyInAnyOrder("f/g=1", "f=2", "f/g=3", "f=4", "f/g=5");
    assertThat(frame.columns())
        .map(Column::name)
        .containsExactly("peak", "time", "laps.time", "time (inc)");
    assertThat(frame.column("peak").info().unit()).isEqualTo("MB");
    assertThat(frame.run().parameters()).isEqualTo(Map.of("size", "8"));
    assertThat(frame.run().warnings())
        .singleElement()
        .asString()
        .contains("no data from rank 2", "'stalled'", "threads of peak combine");
  }

  @Test
  void shouldReadACallGraphWithANodeThatHasNoRow() throws IOException {
    assertThat(Samples.calls(Reading.job(write(GRAPH)).frame()))
        .containsExactly(">main", "main>ping", "ping>pong", "pong>ping");
    Reading.assertRefusal(write(GRAPH.replace("[0, 1], ", ""))).contains("do not lead to node 1");
    Reading.assertRefusal(write(GRAPH.replace("2}", "\"2\"}")))
        .contains("line 4", "without quotes");
  }

  @Test
  void shouldNotBeTakenForAProfileThatLiesBesideIt() throws IOException {
    write(TREE);
    Path profile = Samples.copy("py-spy.folded", directory);

    assertThat(Variants.numbers(directory)).isEqualTo(Variants.numbers(profile));
  }

  @ParameterizedTest
  @ValueSource(strings = {TREE, GRAPH})
  void shouldReadVariantsAndSurviveMutants(String text, @TempDir Path scratch) throws IOException {
    Variants.checkText(write(text), scratch);
    Mutations.checkText(write(text));
  }

  private Path write(String text) throws IOException {
    return Files.writeString(directory.resolve("frame.json"), text);
  }
}
