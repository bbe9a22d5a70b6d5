package io.rankgrove.cli;

import static io.rankgrove.cli.SharedService.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A pool's workers are terminated long before their first flush, and no call may be missing. */
class PythonWorkersIT {
  private static final String PROGRAM =
      """
      import multiprocessing, os, rankgrove, sys
      os.chdir(sys.argv[1])
      rankgrove.start(interval=600, close_timeout=float(sys.argv[2]))

      @rankgrove.region
      def task(number):
          return number

      with multiprocessing.get_context("fork").Pool(4) as pool:
          for phase in ("a", "b"):
              with rankgrove.region(phase):
                  pool.map(task, range(20))
      """;

  private final String job = SharedService.newJob("workers");

  @TempDir Path directory;

  @BeforeAll
  static void needPython() {
    Python.assume();
  }

  @Test
  void everyCallIsThereOnceTheJobIsComplete() throws IOException {
    assertThat(runPool(SharedService.get().url(), 30).err()).isEmpty();

    assertEveryCallIsThere();
  }

  @Test
  void aRunThatItsServerRefusesCanBeSentLater() throws IOException {
    assertThat(runPool(SharedService.get().url() + "/wrong-path", 0.3).err())
        .contains("rankgrove watch --once");

    rankgrove("watch", "--once", directory.resolve("rankgrove-spool")).succeeded();

    assertEveryCallIsThere();
  }

  private Run runPool(String server, double closeSeconds) throws IOException {
    Map<String, String> environment = Map.of("RANKGROVE_JOB", job, "RANKGROVE_SERVER", server);
    return Python.run(environment, "-c", PROGRAM, directory, closeSeconds).succeeded();
  }

  private void assertEveryCallIsThere() throws IOException {
    rankgrove("jobs", "wait", job).succeeded();
    Run shown = rankgrove("show", "job:" + job, "--collapse", "all", "--format", "json");
    JsonNode frame = new ObjectMapper().readTree(shown.succeeded().out());
    Map<String, Integer> laps = new HashMap<>();
    for (JsonNode row : frame.get("rows")) {
      laps.put(
          String.join("/", row.get("path").valueStream().map(JsonNode::asText).toList()),
          row.at("/values/laps.time").asInt());
    }
    assertThat(frame.get("warnings")).isEmpty();
    assertThat(laps)
        .containsOnly(entry("a", 1), entry("a/task", 20), entry("b", 1), entry("b/task", 20));
  }
}
