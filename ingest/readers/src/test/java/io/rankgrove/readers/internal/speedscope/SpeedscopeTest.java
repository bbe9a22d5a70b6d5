package io.rankgrove.readers.internal.speedscope;

import static io.rankgrove.readers.Reading.assertRefusal;
import static io.rankgrove.readers.Reading.column;
import static io.rankgrove.readers.Reading.job;
import static io.rankgrove.readers.Reading.warning;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import io.rankgrove.model.Metric;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Samples;
import io.rankgrove.readers.Variants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpeedscopeTest {
  private static final String PROFILES =
      """
      {'$schema': 'https://www.speedscope.app/file-format-schema.json',
      'profiles': [
      {'events': [{'type': 'O', 'frame': 0, 'at': 100}, {'type': 'O', 'frame': 1, 'at': 200},
        {'type': 'C', 'frame': 1, 'at': 500}, {'type': 'C', 'frame': 0, 'at': 1000}],
       'type': 'evented', 'name': 'worker', 'unit': 'milliseconds', 'startValue': 0, 'endValue': 2000},
      {'type': 'sampled', 'name': 'Thread 7 MainThread', 'unit': 'seconds', 'startValue': 0, 'endValue': 4,
       'samples': [[0, 1], [0, 2], [0], []], 'weights': [1, 0.5, 2, 0.25]},
      {'type': 'sampled', 'name': 'heap', 'unit': 'bytes', 'samples': [[0]], 'weights': [64]},
      {'type': 'sampled', 'name': 'CPU time profile for 1:2', 'unit': 'seconds', 'samples': [[0]], 'weights': [3]}],
      'shared': {'frames': [{'name': 'main', 'file': 'app.py', 'line': 3, 'col': null},
        {'name': 'solve', 'file': 'app.py', 'line': 8}, {'name': 'solve', 'file': 'app.py', 'line': 9}]}}
      """;

  @TempDir Path directory;

  private Path write(String json) throws IOException {
    return Files.writeString(directory.resolve("app.json"), json.replace('\'', '"'));
  }

  @Test
  void shouldMakeAThreadOfEachProfileAndAddOnlyEqualMeasurements() throws IOException {
    GraphFrame frame = job(write(PROFILES)).frame();

    assertThat(frame.defaultMetric().info().metric())
        .isEqualTo(Metric.exclusive("time", "milliseconds"));
    assertThat(column(frame, "time"))
        .contains(
            entry("0.0 main", 2000.0),
            entry("0.0 main/solve", 1500.0),
            entry("0.0 [no stack]", 250.0),
            entry("0.1 main", 600.0),
            entry("0.1 main/solve", 300.0));
    assertThat(Samples.total(frame, "time")).isEqualTo(4650);
    assertThat(Samples.total(frame, "bytes")).isEqualTo(64);
    assertThat(Samples.total(frame, "cpu time")).isEqualTo(3);
    assertThat(frame.run().metadata()).containsEntry("thread.1", "worker");
  }

  @Test
  void shouldCountAFrameThatIsNeverClosedToTheEnd() throws IOException {
    Path file = write(PROFILES.replace(", {'type': 'C', 'frame': 0, 'at': 1000}", ""));

    assertThat(column(file, "time (inc)")).containsEntry("0.1 main", 1900.0);
    assertThat(warning(file)).contains("never closed count to the end: 1");
  }

  @Test
  void shouldRefuseWhatTheFormatForbidsWithItsPlace() throws IOException {
    assertRefusal(write(PROFILES.replace("[0, 2]", "[0, 3]")))
        .contains("line 7", "'3' is no index");
    assertRefusal(write(PROFILES.replace("[64]", "[]")))
        .contains("line 8", "1 samples and 0 weights");
  }

  @Test
  void shouldReadPastABadEvent() throws IOException {
    Path file = write(PROFILES.replace("'at': 500", "'at': 5"));
    assertThat(column(file, "time")).containsEntry("0.1 main", 900.0);
    assertThat(warning(file)).contains("go back in time", "line 4");

    file = write(PROFILES.replace("1, 'at': 500", "2, 'at': 500"));
    assertThat(column(file, "time"))
        .contains(entry("0.1 main", 100.0), entry("0.1 main/solve", 800.0));
    assertThat(warning(file)).contains("are left out: 1", "end with their caller: 1");
  }

  @Test
  void shouldReadOrRefuseEveryForm() throws IOException {
    Mutations.checkText(write(PROFILES), "\"O\"", "\"C\"", "\"bytes\"", "\"events\"");
    Variants.checkText(write(PROFILES), directory);
  }
}
