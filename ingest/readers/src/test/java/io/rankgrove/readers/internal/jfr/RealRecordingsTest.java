package io.rankgrove.readers.internal.jfr;

import static io.rankgrove.readers.Reading.column;
import static io.rankgrove.readers.Reading.job;
import static io.rankgrove.readers.Reading.warning;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Samples;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RealRecordingsTest {
  @TempDir Path directory;

  private GraphFrame frame(String name) throws IOException {
    return job(Samples.copy("jfr/" + name, directory)).frame();
  }

  @Test
  void shouldKeepCpuAndWallClockSamplesApart() throws IOException {
    GraphFrame frame = frame("cpu-and-wall.jfr");

    assertThat(Samples.total(frame, frame.defaultMetric().name())).isEqualTo(10);
    assertThat(Samples.total(frame, "WallClockSample")).isEqualTo(90);
  }

  @Test
  void shouldReadAChunkWithoutStacks() throws IOException {
    assertThat(Samples.total(frame("idle-chunk.jfr"), "ExecutionSample")).isEqualTo(10);
  }

  @Test
  void shouldReadNativeAllocations() throws IOException {
    assertThat(Samples.byName(frame("malloc.jfr"), "Malloc")).containsEntry("App.compute", 300.0);
  }

  /** Java 25 recorded 40 virtual threads that sleep for 25 ms each. */
  @Test
  void shouldGiveAllVirtualThreadsOneTree() throws IOException {
    GraphFrame frame = frame("virtual-threads.jfr.gz");

    assertThat(frame.rows().locations()).hasSize(1);
    assertThat(frame.run().metadata()).containsEntry("thread.0", "virtual threads");
    assertThat(Samples.total(frame, "ThreadSleep")).isGreaterThan(40 * 0.025);
  }

  /** Version 4.6 recorded with event=cpu,wall,nobatch,alloc,live,lock,nativemem. */
  @Test
  void shouldGiveWhatTheJdksParserFindsInARecordingOfAsyncProfilers() throws IOException {
    Path file = Samples.copy("jfr/async-profiler.jfr", directory);
    List<RecordedEvent> events = RecordingFile.readAllEvents(file);
    events.sort(Comparator.comparing(RecordedEvent::getStartTime));
    Map<String, Double> sums = new HashMap<>();
    Map<Long, Long> blocks = new HashMap<>();
    for (RecordedEvent event : events) {
      String type = event.getEventType().getName().replaceFirst(".*\\.", "");
      switch (type) {
        case "ExecutionSample" ->
            sums.merge(
                event.getString("state").equals("STATE_DEFAULT") ? type : "WallClockSample",
                1.0,
                Double::sum);
        case "LiveObject" -> sums.merge(type, event.getDouble("allocationSize"), Double::sum);
        case "JavaMonitorEnter" ->
            sums.merge(type, (double) event.getDuration().toNanos() / 1e9, Double::sum);
        case "Free" -> blocks.remove(event.getLong("address"));
        case "Malloc" -> {
          sums.merge(type, event.getDouble("size"), Double::sum);
          blocks.put(event.getLong("address"), event.getLong("size"));
        }
        default -> {}
      }
    }
    sums.put("MallocNotFreed", blocks.values().stream().mapToDouble(Long::doubleValue).sum());
    GraphFrame frame = job(file).frame();

    assertThat(sums).hasSize(6);
    sums.forEach(
        (metric, sum) ->
            assertThat(Samples.total(frame, metric))
                .as(metric)
                .isPositive()
                .isCloseTo(sum, within(1e-6)));
    assertThat(Samples.byName(frame, "LiveObject").get("App.allocate")).isGreaterThan(1e6);
    assertThat(column(frame, "ExecutionSample").keySet())
        .anyMatch(path -> path.contains("java.lang.Thread.run/App$$Lambda.run/"));
    assertThat(frame.run().metadata()).containsEntry("thread.0", "main");
    assertThat(warning(file)).isEmpty();
    Mutations.checkBinary(file);
  }
}
