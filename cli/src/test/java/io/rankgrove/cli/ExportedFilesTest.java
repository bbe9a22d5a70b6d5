package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code show} writes as HDF5 or folded stacks is read back. */
class ExportedFilesTest {
  private static final Path EXAMPLES = ChildProcess.HOME.resolve("examples/timemory");
  private static final Path THREADS = EXAMPLES.resolve("ranks_threads/per_thread/wall.json");
  private static final Path SAMPLES =
      ChildProcess.HOME.resolve("ingest/readers/src/test/resources/samples");

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ranks_threads/per_thread/wall.json",
        "worker_siblings",
        "components",
        "ranks_threads/per_thread/wall.json  --rank=2",
        "ranks_threads/per_thread/wall.json  --group-by=name"
      })
  void shouldReadAFrameBackWhole(String request) throws IOException {
    List<Object> words = new ArrayList<>(List.of(request.split("  ")));
    words.set(0, EXAMPLES.resolve(words.get(0).toString()));

    assertThat(json(hdf5(words.toArray()))).isEqualTo(json(words.toArray()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"stencil.pstats", "stencil.json", "hatchet.h5.gz"})
  void shouldKeepCyclesAttributesAndMetadata(String sample) throws IOException {
    assertThat(json(hdf5(SAMPLES.resolve(sample)))).isEqualTo(json(SAMPLES.resolve(sample)));
  }

  @Test
  void shouldDeriveNothingFromAMeanOverRanksThatIsReadBack() throws IOException {
    Path spot = ChildProcess.HOME.resolve("examples/spot/small.cali");

    assertThat(json(hdf5(spot))).isEqualTo(json(spot));
  }

  @Test
  void shouldKeepTheKeysThatTimemoryMergesBy() {
    assertThat(show(hdf5(THREADS), "--format=timemory"))
        .isEqualTo(show(THREADS, "--format=timemory"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--collapse=all",
        "--where=name != 'main'",
        "--minus=SELF",
        "--reduce=median",
        "--metric=max.wall_clock (inc)",
        "--metric=laps.wall_clock"
      })
  void shouldKeepTheNumbersOfReducedAndNarrowedFrames(String typed) throws IOException {
    String step = typed.replace("SELF", THREADS.toString());

    HatchetAnswers.assertSameFrame(json(hdf5(THREADS, step)), json(THREADS, step));
  }

  @Test
  void shouldRefuseATerminal() {
    assertThat(Run.onTerminal("show", THREADS, "--format=hdf5").failedWith(2)).contains("-o FILE");
    Run.onTerminal("show", THREADS, "--format=hdf5", "-o", directory.resolve("a.h5")).succeeded();
    assertThat(Run.onTerminal("show", THREADS, "--format=hdf5", "--list-metrics").succeeded().out())
        .contains("wall_clock");
  }

  /** Runs the manual's own example. */
  @Test
  void shouldOpenInH5py() throws IOException, InterruptedException {
    assumeTrue(python("import h5py").isPresent(), "python3 on the PATH has no h5py");
    String manual = Files.readString(ChildProcess.HOME.resolve("docs/formats.md"));
    int start = manual.indexOf("import h5py");
    hdf5(SAMPLES.resolve("hatchet.h5.gz"), "--rank=1", "--thread=1");

    assertThat(
            python(
                manual
                    .substring(start, manual.indexOf("```", start))
                    .replace("wall_clock", "time")))
        .hasValue("1 main 3.0\n1 glätten 5.0\n1 halo 9.0\n1 write 17.0\n");
  }

  @Test
  void shouldReadFoldedStacksBack() throws IOException {
    String stacks = show(SAMPLES.resolve("stencil.json"), "--format=folded");
    Path file = Files.writeString(directory.resolve("again.txt"), stacks);

    assertThat(show(file, "--format=folded")).contains("glätten").isEqualTo(stacks);
  }

  private Path hdf5(Object... request) {
    Path file = directory.resolve("run1.h5");
    show(Stream.concat(Stream.of(request), Stream.of("--format=hdf5", "-o", file)).toArray());
    return file;
  }

  /** Without the name of the job, which is the file's, and its state. */
  private static JsonNode json(Object... request) throws IOException {
    String text = show(Stream.concat(Stream.of(request), Stream.of("--format=json")).toArray());
    return ((ObjectNode) new ObjectMapper().readTree(text)).without(List.of("job", "ageMs"));
  }

  private static String show(Object... request) {
    return Run.rankgrove(Stream.concat(Stream.of("show"), Stream.of(request)).toArray())
        .succeeded()
        .out();
  }

  /** What a script prints, if it can be run and succeeds. */
  private Optional<String> python(String script) throws InterruptedException {
    try {
      Process python =
          new ProcessBuilder("python3", "-X", "utf8", "-c", script)
              .directory(directory.toFile())
              .redirectErrorStream(true)
              .start();
      String printed = new String(python.getInputStream().readAllBytes(), UTF_8);
      return python.waitFor() == 0 ? Optional.of(printed) : Optional.empty();
    } catch (IOException noPython) {
      return Optional.empty();
    }
  }
}
