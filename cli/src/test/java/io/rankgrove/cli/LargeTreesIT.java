package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.testing.Fragments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeTreesIT {
  private final String job = SharedService.newJob("large");

  @Test
  void aTreeOf200000NodesGoesThroughWhole() throws IOException {
    int size = 200_000;
    int fanOut = 100;

    var sent = SharedService.send(Fragments.tree(size, n -> (n - 1) / fanOut).job(job).build());

    assertThat(sent.applied()).as("parts").isGreaterThan(1);
    JsonNode rows = new ObjectMapper().readTree(show("--format", "json")).required("rows");
    BitSet sound = new BitSet();
    for (JsonNode row : rows) {
      JsonNode path = row.required("path");
      int node = number(path.get(path.size() - 1));
      boolean underItsParent =
          node == 0 || number(path.get(path.size() - 2)) == (node - 1) / fanOut;
      sound.set(node, underItsParent && row.at("/values/time").asDouble() == 1);
    }
    assertThat(List.of(rows.size(), sound.cardinality())).containsOnly(size);
    assertThat(rows.at("/0/values/time (inc)").asDouble()).isEqualTo(size);
  }

  @Test
  void aFile10000DeepGoesThroughWhole(@TempDir Path directory) throws IOException {
    int depth = 10_000;
    StringBuilder literal = new StringBuilder("[");
    for (int level = 0; level < depth; level++) {
      literal.append(
          "{\"frame\": {\"name\": \"n%s\"}, \"metrics\": {\"time\": 1}, \"children\": ["
              .formatted(level));
    }
    Path file =
        Files.writeString(directory.resolve("deep.json"), literal + "]}".repeat(depth) + "]");

    rankgrove("ingest", "--job", job, file).succeeded();

    // Unlike the other formats, this one does not repeat or indent each node's path.
    String shown = show("--format", "literal");
    assertThat(numbers("\"n(\\d+)\"", shown).distinct().toArray())
        .isEqualTo(IntStream.range(0, depth).toArray());
    assertThat(numbers("\"time \\(inc\\)\": ?(\\d+)", shown).toArray())
        .isEqualTo(IntStream.range(0, depth).map(level -> depth - level).toArray());
    assertThat(show("--depth", 1)).contains("10,000 1 n0");
  }

  private String show(String option, Object value) {
    return rankgrove("show", "job:" + job, option, value).succeeded().out();
  }

  private static int number(JsonNode label) {
    return Integer.parseInt(label.asText().substring(1));
  }

  private static IntStream numbers(String regex, String text) {
    return Pattern.compile(regex)
        .matcher(text)
        .results()
        .mapToInt(m -> Integer.parseInt(m.group(1)));
  }
}
