package io.rankgrove.readers.internal.jfr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.readers.Mutations;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.Reading;
import io.rankgrove.readers.Samples;
import io.rankgrove.readers.Variants;
import io.rankgrove.readers.internal.runs.ProfileFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads a recording of this JVM. */
class JfrTest {
  private static final String SELF = JfrTest.class.getName();
  private static final Duration NAP = Duration.ofMillis(20);
  private static byte[] recorded;
  private static double sink;

  @TempDir Path directory;

  @BeforeAll
  static void record(@TempDir Path scratch) throws IOException, InterruptedException {
    try (Recording recording = new Recording()) {
      recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
      recording.enable("jdk.ThreadSleep").withStackTrace().withoutThreshold();
      recording.enable("jdk.JVMInformation").with("period", "beginChunk");
      recording.start();
      List<Thread> threads =
          List.of(new Thread(() -> work(), "früh"), new Thread(() -> napAt(100), "tief"));
      threads.forEach(Thread::start);
      for (Thread thread : threads) {
        thread.join();
      }
      recording.stop();
      recording.dump(scratch.resolve("own.jfr"));
    }
    recorded = Files.readAllBytes(scratch.resolve("own.jfr"));
  }

  @Test
  void shouldGiveEachThreadATreeOfItsEvents() throws IOException {
    Path file = write(recorded);
    GraphFrame frame = Reading.job(file).frame();
    long samples =
        RecordingFile.readAllEvents(file).stream()
            .filter(event -> event.getEventType().getName().equals("jdk.ExecutionSample"))
            .count();

    assertThat(frame.defaultMetric().name()).isEqualTo("ExecutionSample");
    assertThat(Samples.total(frame, "ExecutionSample")).isPositive().isEqualTo((double) samples);
    assertThat(sleepOf(frame, "früh", "java.lang.Thread.run/", SELF + ".work"))
        .isGreaterThan(0.019);
    assertThat(sleepOf(frame, "tief", "[truncated]", "")).isGreaterThan(0.019);
    assertThat(Samples.byName(frame, "ThreadSleep").keySet())
        .noneMatch(name -> name.contains("0x"));
    assertThat(frame.run().metadata()).containsEntry("pid", "" + ProcessHandle.current().pid());
    Variants.checkGzip(file, directory);
  }

  @Test
  void shouldAddUpTheChunksOfARecording() throws IOException {
    double once = Samples.total(Reading.job(write(recorded)).frame(), "ExecutionSample");
    byte[] twice = ByteBuffer.allocate(2 * recorded.length).put(recorded).put(recorded).array();

    assertThat(Samples.total(Reading.job(write(twice)).frame(), "ExecutionSample"))
        .isEqualTo(2 * once);
  }

  @Test
  void shouldCountOnlyTheLatestDumpOfARecording() throws IOException {
    List<ProfileFile> dumps = new ArrayList<>();
    try (Recording recording = new Recording()) {
      recording.enable("jdk.ThreadSleep").withStackTrace().withoutThreshold();
      recording.start();
      for (String name : List.of("dump0.jfr", "dump1.jfr")) {
        napAt(1);
        recording.dump(directory.resolve(name));
        dumps.add(
            0, Profiles.open(List.of(directory.resolve(name)), ReadOptions.DEFAULT).files().get(0));
      }
    }
    assertThat(Reading.column(directory, "ThreadSleep"))
        .isEqualTo(Reading.column(directory.resolve("dump1.jfr"), "ThreadSleep"));
    dumps.add(Profiles.open(List.of(write(recorded)), ReadOptions.DEFAULT).files().get(0));
    InMemoryJob job = new InMemoryJob("job", Limits.DEFAULT);
    ProfileFile.addAll(dumps, job, "job");

    assertThat(Samples.total(job.frame(), "ThreadSleep"))
        .isCloseTo(
            Samples.total(Reading.job(directory.resolve("dump1.jfr")).frame(), "ThreadSleep")
                + Samples.total(Reading.job(write(recorded)).frame(), "ThreadSleep"),
            within(1e-9));
  }

  @Test
  void shouldRefuseACutOrUnfinishedRecordingWithoutWaiting() throws IOException {
    byte[] unfinished = recorded.clone();
    unfinished[64] = (byte) 0xff;

    Reading.assertRefusal(write(Arrays.copyOf(recorded, 5_000)))
        .contains("run.jfr: byte 5000", "cut short");
    Reading.assertRefusal(write(unfinished)).contains("run.jfr: byte 0", "JFR.dump");
  }

  @Test
  void shouldReadOrRefuseMutants() throws IOException {
    Mutations.checkBinary(write(recorded));
  }

  /** The seconds of a thread's sleep under the one path with this start and end. */
  private static double sleepOf(GraphFrame frame, String thread, String start, String end) {
    String key =
        frame.run().metadata().entrySet().stream()
            .filter(e -> e.getValue().equals(thread))
            .findFirst()
            .orElseThrow()
            .getKey();
    String path =
        Pattern.quote(key.replace("thread.", "0.") + " " + start)
            + (end.isEmpty() ? "" : ".*" + Pattern.quote(end));
    return Reading.column(frame, "ThreadSleep (inc)").entrySet().stream()
        .filter(row -> row.getKey().matches(path))
        .mapToDouble(Map.Entry::getValue)
        .sum();
  }

  private static void work() {
    napAt(0);
    for (long end = System.nanoTime() + 400_000_000; System.nanoTime() < end; ) {
      for (int i = 0; i < 100_000; i++) {
        sink = Math.sqrt(sink + i);
      }
    }
  }

  private static void napAt(int depth) {
    if (depth > 0) {
      napAt(depth - 1);
      return;
    }
    try {
      Thread.sleep(NAP.toMillis());
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private Path write(byte[] bytes) throws IOException {
    return Files.write(directory.resolve("run.jfr"), bytes);
  }
}
