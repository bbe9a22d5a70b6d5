package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.model.time.Track;
import io.rankgrove.model.time.Window;
import io.rankgrove.testing.RangeScenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The reference cases of time ranges and traces, which a file and a job must both pass. */
abstract class TimelineContract {
  private static final Path REFERENCE =
      Path.of(System.getProperty("rankgrove.reference"), "scaling-and-traces");
  private static final ObjectMapper JSON = new JsonMapper();
  private static final int INTERVAL_CASES = 20;

  /** The JSON of {@code timeline} on traces. */
  abstract String timeline(Path traces, String... options) throws IOException;

  /** Takes in records, and returns what gives the JSON of {@code timeline} for its options. */
  abstract Function<Map<String, String>, String> timelines(List<TimeRanges.Builder> records);

  /** The name of the job to which the next records go. */
  abstract String newJob();

  /** Each case is a rank of one job. A further rank makes the axis long enough for all. */
  @Test
  void theIntervalCasesGiveTheExactAnswers() throws IOException {
    List<JsonNode> cases = new ArrayList<>();
    try (Stream<Path> files = Files.list(reference("intervals"))) {
      for (Path file : files.sorted().toList()) {
        cases.add(JSON.readTree(file.toFile()));
      }
    }
    assertThat(cases).hasSize(INTERVAL_CASES);
    String job = newJob();
    List<TimeRanges.Builder> records = new ArrayList<>();
    for (int rank = 0; rank <= cases.size(); rank++) {
      JsonNode input = rank < cases.size() ? cases.get(rank).get("input") : JSON.nullNode();
      JsonNode window = input.path("window");
      records.add(
          TimeRanges.builder(job, "cases", 0)
              .rank(rank)
              .window(new Window(at(window.path(0).asLong(0)), at(window.path(1).asLong(1_000))))
              .tracks(
                  track("a", input.path(input.has("a") ? "a" : "ranges")),
                  track("b", input.path("b"))));
    }
    Function<Map<String, String>, String> ask = timelines(records);
    for (int rank = 0; rank < cases.size(); rank++) {
      check(cases.get(rank), rank, ask);
    }
  }

  @ParameterizedTest
  @CsvSource({"nsys_cloverleaf, memcpy", "nsys_saxpy_mpi, mpi"})
  void anNsightExportGivesTheExactAnswers(String folder, String second) throws IOException {
    JsonNode expected = JSON.readTree(reference("traces/" + folder + "/expected.json").toFile());
    Path trace = reference("traces/" + folder + "/report.sqlite");
    Map<String, String> sets =
        Map.of("kernel", "kernel", second, second, "overlap", "kernel&" + second);

    check(List.of(expected), 1, sets, trace, "--overlap=kernel," + second);
  }

  @Test
  void pyTorchTracesGiveTheExactAnswers() throws IOException {
    Path folder = reference("traces/pytorch_2_ranks");
    JsonNode expected = JSON.readTree(folder.resolve("expected.json").toFile());
    Map<String, String> sets =
        Map.of("all", "kernel", "nccl", "nccl", "compute", "compute", "overlap", "nccl&compute");

    JsonNode found =
        check(
            List.of(expected.at("/ranks/0"), expected.at("/ranks/1")),
            1_000,
            sets,
            folder,
            "--category=kernel,nccl,compute",
            "--overlap=nccl,compute",
            "--trim");

    assertThat(found.get("originNs").asLong()).isEqualTo(1_000 * expected.get("origin").asLong());
    assertThat(found.at("/summary/1/hiddenNs").asLong())
        .isEqualTo(1_000 * expected.at("/ranks/1/sets/overlap/length").asLong());
  }

  private static void check(JsonNode given, int rank, Function<Map<String, String>, String> ask)
      throws IOException {
    JsonNode input = given.get("input");
    String op = given.get("op").asText();
    Map<String, String> options = new HashMap<>(Map.of("rank", "" + rank, "category", "a"));
    if (op.equals("bins")) {
      options.put("bins", input.get("binCount").asText());
      options.put("end", input.get("binCount").asInt() * input.get("binWidth").asInt() + "ns");
      options.putAll(input.get("mode").asText().equals("load") ? Map.of("load", "") : Map.of());
    } else {
      options.putAll(Map.of("ranges", "", "overlap", "a,b"));
    }
    JsonNode row =
        JSON.readTree(ask.apply(options)).get("rows").get(op.equals("intersection") ? 1 : 0);
    String field = op.equals("bins") ? "percent" : "ranges";
    assertThat(row.get(field))
        .as(given.get("note").asText())
        .isEqualTo(given.get("expected").get(field));
  }

  /** The reference rounds a bin up to whole units, so where those are not ours it is given. */
  private JsonNode check(
      List<JsonNode> ranks, long unitNs, Map<String, String> sets, Path traces, String... options)
      throws IOException {
    long widthNs = unitNs * ranks.get(0).get("binWidth").asLong();
    JsonNode bins =
        ask(traces, options, unitNs == 1 ? "--bins=30" : "--bin-width=" + widthNs + "ns");
    assertThat(bins.get("binWidthNs").asLong()).isEqualTo(widthNs);
    JsonNode ranges = ask(traces, options, "--ranges");
    for (int rank = 0; rank < ranks.size(); rank++) {
      JsonNode expected = ranks.get(rank);
      assertThat(bins.at("/summary/" + rank + "/startNs").asLong())
          .isEqualTo(unitNs * expected.at("/window/0").asLong());
      assertThat(bins.at("/summary/" + rank + "/endNs").asLong())
          .isEqualTo(unitNs * expected.at("/window/1").asLong());
      for (Map.Entry<String, JsonNode> set : expected.get("sets").properties()) {
        JsonNode row = row(bins, rank, sets.get(set.getKey()));
        assertThat(row.get("coveredNs").asLong())
            .isEqualTo(unitNs * set.getValue().get("length").asLong());
        assertThat(JSON.treeToValue(row.get("percent"), double[].class))
            .containsExactly(
                JSON.treeToValue(set.getValue().get("percent"), double[].class), within(1e-12));
        assertThat(row(ranges, rank, sets.get(set.getKey())).get("ranges").size())
            .isEqualTo(set.getValue().get("unitedRanges").asInt());
      }
    }
    return bins;
  }

  private JsonNode ask(Path traces, String[] options, String... more) throws IOException {
    return JSON.readTree(
        timeline(
            traces, Stream.concat(Stream.of(options), Stream.of(more)).toArray(String[]::new)));
  }

  private static JsonNode row(JsonNode timeline, int rank, String category) {
    return timeline
        .get("rows")
        .valueStream()
        .filter(
            row -> row.get("rank").asInt() == rank && row.get("category").asText().equals(category))
        .findFirst()
        .orElseThrow();
  }

  private static Track track(String category, JsonNode ranges) {
    Track.Builder track = Track.builder(category);
    ranges.forEach(
        r ->
            track.add(
                at(r.get(0).asLong()), at(r.get(1).asLong()), category, r.path(2).asDouble(1)));
    return track.build();
  }

  private static long at(long offsetNs) {
    return RangeScenario.EPOCH_NS + offsetNs;
  }

  private static Path reference(String path) {
    assumeTrue(Files.exists(REFERENCE.resolve(path)), "no reference files at " + REFERENCE);
    return REFERENCE.resolve(path);
  }
}
