package io.rankgrove.cli.c;

import static io.rankgrove.cli.SharedService.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import io.rankgrove.cli.SharedService;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.junit.jupiter.api.io.TempDir;

/** Runs native programs as one job, in a directory of its own, and reads what it has sent. */
abstract class CJobCase {
  final String job = SharedService.newJob("c");
  final Map<String, String> environment =
      new HashMap<>(Map.of("RANKGROVE_JOB", job, "RANKGROVE_INTERVAL", "0.05"));
  @TempDir Path directory;

  /** The process sees only this job's variables, whatever launched the tests. */
  ChildProcess start(Object... words) throws IOException {
    ProcessBuilder command =
        new ProcessBuilder(Arrays.stream(words).map(String::valueOf).toList())
            .directory(directory.toFile());
    command.environment().keySet().retainAll(List.of("PATH", "HOME", "LD_LIBRARY_PATH"));
    command.environment().putAll(environment);
    return new ChildProcess(command);
  }

  Run run(Object... words) throws IOException {
    try (ChildProcess process = start(words)) {
      return process.awaitExit().succeeded();
    }
  }

  Path spoolDirectory() {
    return directory.resolve("rankgrove-spool");
  }

  SpoolContents spool() throws IOException {
    return SpoolContents.read(spoolDirectory());
  }

  /** Sends the spool directory, and returns a command's answer about the job. */
  JsonNode watchAndAsk(String command) throws IOException {
    assertThat(rankgrove("watch", "--once", spoolDirectory()).succeeded().err())
        .doesNotContain("warning");
    return ask(command);
  }

  JsonNode ask(String command) throws IOException {
    return new ObjectMapper()
        .readTree(rankgrove(command, "job:" + job, "--format", "json").succeeded().out());
  }

  /** By path, over all ranks and threads. */
  static Map<String, Integer> laps(JsonNode frame) {
    return laps(frame, row -> true);
  }

  static Map<String, Integer> laps(JsonNode frame, Predicate<JsonNode> rows) {
    Map<String, Integer> laps = new TreeMap<>();
    for (JsonNode row : frame.get("rows")) {
      if (rows.test(row)) {
        laps.merge(path(row), row.at("/values/laps.time").asInt(), Integer::sum);
      }
    }
    return laps;
  }

  /** The values of a path's first row. */
  static JsonNode values(JsonNode frame, String path) {
    return frame
        .get("rows")
        .valueStream()
        .filter(row -> path(row).equals(path))
        .findFirst()
        .orElseThrow()
        .get("values");
  }

  static String path(JsonNode row) {
    return String.join(" > ", row.get("path").valueStream().map(JsonNode::asText).toList());
  }

  static void assertComplete(JsonNode answer) {
    assertThat(answer.get("state").asText()).isEqualTo("complete");
    assertThat(answer.get("warnings")).isEmpty();
  }
}
