package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rankgrove.model.Fragment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@code show --format json} writes gives the same frame when it is read. */
class JsonRoundTripTest {
  private static final Path EXAMPLES = Path.of(System.getProperty("rankgrove.home"), "examples");

  @TempDir Path directory;

  static List<ReaderCase> cases() {
    return ReaderCase.all();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void ofPublicProfiles(ReaderCase known) throws IOException {
    assertReadsBack(known.path(), "");
  }

  @ParameterizedTest
  @CsvSource({
    "timemory/components, ''",
    "timemory/components, --collapse ranks",
    "timemory/ranks_threads/per_thread, --collapse all",
    "timemory/components, --reduce max",
    "timemory/ranks_threads/per_thread, ''",
    "timemory/ranks_threads/per_thread, --rank 2 --metric wall_clock",
    "timemory/worker_siblings, ''",
    "spot/small.cali, ''",
    "trace, ''"
  })
  void ofExamples(String example, String steps) throws IOException {
    assertReadsBack(EXAMPLES.resolve(example), steps);
  }

  /** Peaks stay peaks and ratios ratios, and nodes match those of the original. */
  @Test
  void itMergesAndAlignsAsTheOriginalDoes() throws IOException {
    Path source = EXAMPLES.resolve("timemory/components");
    Path file = assertReadsBack(source, "");

    assertSame(show(file, "--collapse all"), show(source, "--collapse all"));
    assertSame(
        show(source, "--minus " + file).get("rows"), show(source, "--minus " + source).get("rows"));
  }

  private Path assertReadsBack(Path source, String steps) throws IOException {
    JsonNode written = show(source, steps);
    Path file = Files.writeString(directory.resolve("frame.json"), written.toString());
    assertSame(show(file, ""), written);
    return file;
  }

  /** A ratio is computed anew from its parts. */
  static void assertSame(JsonNode actual, JsonNode expected) {
    Comparator<JsonNode> closely =
        (a, b) ->
            a.equals(b)
                    || (a.isNumber()
                        && b.isNumber()
                        && Math.abs(a.asDouble() - b.asDouble())
                            <= 1e-9 * Math.max(1e-3, Math.abs(b.asDouble())))
                ? 0
                : 1;
    if (!actual.equals(closely, expected)) {
      assertThat(actual.toPrettyString()).isEqualTo(expected.toPrettyString());
    }
  }

  /** Without the metadata in which reading keeps the index and the warnings. */
  private static JsonNode show(Path source, String steps) throws IOException {
    Stream<String> words = Stream.of(steps.split(" ", -1)).filter(word -> !word.isEmpty());
    Object[] arguments = Stream.concat(Stream.of("show", source, "--format=json"), words).toArray();
    JsonNode frame = new ObjectMapper().readTree(Run.rankgrove(arguments).succeeded().out());
    frame.withObjectProperty("metadata").remove(List.of(Fragment.INDEX, Fragment.WARNING));
    return frame;
  }
}
