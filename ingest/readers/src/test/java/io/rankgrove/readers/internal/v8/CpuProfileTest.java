package io.rankgrove.readers.internal.v8;

import static io.rankgrove.readers.Reading.assertRefusal;
import static io.rankgrove.readers.Reading.column;
import static io.rankgrove.readers.Reading.job;
import static io.rankgrove.readers.Reading.warning;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Samples;
import io.rankgrove.readers.Variants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CpuProfileTest {
  private static final String NODES =
      """
      {'nodes': [
      {'id': 1, 'callFrame': {'functionName': '(root)', 'url': '', 'lineNumber': -1}, 'children': [2, 3]},
      {'id': 2, 'callFrame': {'functionName': '(garbage collector)', 'url': ''}, 'hitCount': 1},
      {'id': 3, 'callFrame': {'functionName': '', 'url': 'file:///app.js', 'lineNumber': 0}, 'children': [4]},
      {'id': 4, 'callFrame': {'functionName': 'solve', 'url': 'file:///app.js', 'lineNumber': 6},
       'hitCount': 3, 'positionTicks': [{'line': 8, 'ticks': 3}]}],
      'startTime': 5000, 'endTime': 5400
      """;
  private static final String PROFILE =
      NODES + ", 'samples': [4, 2, 4, 4], 'timeDeltas': [50, 100, -10, 110]}\n";

  @TempDir Path directory;

  private Path write(String json) throws IOException {
    return Files.writeString(directory.resolve("app.cpuprofile"), json.replace('\'', '"'));
  }

  @Test
  void shouldLetASampleLastUntilTheNextAndCountNoTimeTwice() throws IOException {
    GraphFrame frame = job(write(PROFILE)).frame();

    assertThat(column(frame, "time"))
        .containsOnly(
            entry("0.0 (anonymous)", 0.0),
            entry("0.0 (anonymous)/solve", 310.0),
            entry("0.0 (garbage collector)", 0.0));
    assertThat(Samples.byName(frame, "samples"))
        .contains(entry("solve", 3.0), entry("(garbage collector)", 1.0));
    assertThat(frame.defaultMetric().name()).isEqualTo("time");
    assertThat(frame.graph().node(1).attributes())
        .contains(entry("file", "/app.js"), entry("line", "7"));
  }

  @Test
  void shouldShareTheTimeAmongTheHitsWhereThereAreNoSamples() throws IOException {
    assertThat(Samples.byName(job(write(NODES + "}")).frame(), "time"))
        .contains(entry("solve", 300.0), entry("(garbage collector)", 100.0));
  }

  @Test
  void shouldCountSamplesOfUnknownNodes() throws IOException {
    assertThat(warning(write(PROFILE.replace("[4, 2,", "[4, 9,")))).contains("left out: 1");
    assertRefusal(write(PROFILE.replace("'id': 2, ", ""))).contains("line 3", "needs an 'id'");
  }

  @Test
  void shouldReadOrRefuseEveryForm() throws IOException {
    Mutations.checkText(write(PROFILE), "\"parent\"", "\"children\"", "1e308");
    Variants.checkText(write(PROFILE), directory);
  }
}
