package io.rankgrove.cli.c;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.cli.ChildProcess;
import io.rankgrove.client.FragmentSink;
import io.rankgrove.client.Recorder;
import io.rankgrove.client.Region;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MixedLanguagesIT extends CJobCase {
  private static final String PYTHON_RANK =
      """
      import rankgrove
      with rankgrove.region("main"):
          for _ in range(3):
              with rankgrove.region("step"):
                  for _ in range(2):
                      with rankgrove.region("\\N{GREEK CAPITAL LETTER DELTA}t"):
                          pass
      """;

  @Test
  void mergesRanksInCAndPythonAndJavaIntoOneTree() throws IOException {
    CBuild.assumeInstalled("python3");
    environment.put("RANKGROVE_SPOOL", spoolDirectory().toString());
    environment.put("PYTHONPATH", ChildProcess.HOME.resolve("ingest/python/src").toString());
    environment.put("WORLD_SIZE", "3");
    environment.put("RANK", "0");
    run(CBuild.program("scenarios"), "steps");
    environment.put("RANK", "1");
    run("python3", "-B", "-c", PYTHON_RANK);
    runJavaRank(2);
    JsonNode frame = watchAndAsk("show");

    assertComplete(frame);
    assertThat(laps(frame)).isEqualTo(Map.of("main", 3, "main > step", 9, "main > step > Δt", 18));
    List<List<String>> columnsOfEachRow =
        frame.findValues("values").stream()
            .map(values -> values.propertyStream().map(Map.Entry::getKey).toList())
            .toList();
    assertThat(columnsOfEachRow).hasSize(9).containsOnly(columnsOfEachRow.get(0));
    assertThat(ask("ranks").get("rows").findValuesAsText("ranks")).containsExactly("3", "3", "3");
  }

  private void runJavaRank(int rank) {
    try (FragmentSink spool = FragmentSink.spool(spoolDirectory());
        Recorder recorder = Recorder.builder().job(job).rank(rank).rankCount(3).start(spool);
        Region main = recorder.region("main")) {
      for (int i = 0; i < 3; i++) {
        try (Region step = recorder.region("step")) {
          recorder.region("Δt").close();
          recorder.region("Δt").close();
        }
      }
    }
  }
}
