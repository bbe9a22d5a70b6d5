package io.rankgrove.readers;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.model.Node;
import io.rankgrove.model.frame.GraphFrame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** An old tree file, against Hatchet's reading of it. */
class TimemoryHatchetTest {
  @Test
  void shouldGiveHatchetsRowsAndSourceLines() throws IOException {
    Path folder = Path.of(System.getProperty("rankgrove.reference"), "hatchet/timemory/wall");
    assumeTrue(Files.isDirectory(folder), "no reference files at " + folder);
    GraphFrame frame = TimemoryFiles.frame(folder.resolve("wall.tree.json"));
    JsonNode rows =
        new ObjectMapper().readTree(folder.resolve("expected.json").toFile()).get("rows");
    Map<String, Node> nodes = new HashMap<>();
    for (int id = 0; id < frame.graph().size(); id++) {
      nodes.put(String.join("/", frame.graph().path(id)), frame.graph().node(id));
    }

    assertThat(frame.rows().size()).isEqualTo(rows.size());
    for (JsonNode row : rows) {
      String path =
          row.get("path").valueStream().map(JsonNode::asText).collect(Collectors.joining("/"));
      String place = row.get("rank") + ".1 " + path;
      row.get("values").forEachEntry((column, value) -> assertClose(frame, column, place, value));
      assertClose(frame, TimemoryFiles.TIME, place, row.get("values").get("sum.wall_clock (inc)"));
      Map<String, String> annotations = requireNonNull(nodes.get(path)).annotations();
      assertThat(annotations).containsEntry("threads", row.get("thread").asText());
      assertThat(annotations.getOrDefault("file", "<unknown>"))
          .isEqualTo(row.at("/attributes/file").asText());
      assertThat(annotations.getOrDefault("line", "0"))
          .isEqualTo(row.at("/attributes/line").asText());
    }
  }

  /** The file's sums of squares are cut after 16 places, which shows in a small deviation. */
  private static void assertClose(
      GraphFrame frame, String column, String place, JsonNode expected) {
    double floor = column.startsWith("stddev.") ? 1e-11 : 0;
    assertThat(TimemoryFiles.values(frame, column).get(place))
        .as("%s at %s", column, place)
        .isCloseTo(
            expected.asDouble(), within(Math.max(floor, 1e-9 * Math.abs(expected.asDouble()))));
  }
}
