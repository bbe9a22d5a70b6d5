package io.rankgrove.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A public profile under the reference directory, with the answer recorded for it if there is one.
 *
 * @param amend mends the recorded answer where the tool that gave it was wrong
 * @param options more options of {@code show}
 */
record ReaderCase(String source, String answer, Consumer<ObjectNode> amend, List<String> options) {
  static final Path REFERENCE = Path.of(System.getProperty("rankgrove.reference"));

  /** One line for each case. */
  static List<ReaderCase> all() {
    return List.of(
        hatchet("hatchet-json/tau-cpi-mpi"),
        hatchet("hatchet-json/two-roots"),
        hatchet("caliper-cali/duplicate-node-order").allInclusive(),
        hatchet("caliper-cali/example").allInclusive(),
        hatchet("caliper-cali/lulesh"),
        hatchet("caliper-cali/node-order").allInclusive(),
        hatchet("caliper-cali/sw4-cuda-activity").answeredBy("corrected.json"),
        hatchet("caliper-cali/sw4-cuda-summary"),
        hatchet("caliper-cali/timeseries-small").amended(TimeSeriesAnswer::addUpSteps),
        hatchet("caliper-json/cpi-callpath"),
        hatchet("caliper-json/lulesh"),
        hatchet("caliper-json/node-order"),
        hatchet("spot-cali/run-0").allInclusive(),
        hatchet("spot-cali/run-2").allInclusive(),
        hatchet("spot-cali/run-3").allInclusive(),
        hatchet("tau/cpi-mpi"),
        hatchet("literal/dag-literal-module-complex").without("module"),
        hatchet("literal/dag-literal-module-more-complex").without("module"),
        hatchet("literal/dag-literal1"),
        hatchet("literal/dag-literal2"),
        hatchet("literal/graph-inc-metric-only"),
        hatchet("literal/graph-literal"),
        hatchet("literal/graph-literal-duplicate-first").without("_hatchet_nid"),
        hatchet("literal/small-mock2"),
        hatchet("literal/small-mock3"),
        hatchet("hpctoolkit/cpi").amended(ReaderCase::nameLinesAfterTheirOwnFiles),
        tripOnly("hpctoolkit-v4/cpi"),
        cube("btmz_p2_t4"),
        cube("kripke_p8"),
        tripOnly("scaling-and-traces/traces/nsys_cloverleaf"),
        tripOnly("scaling-and-traces/traces/nsys_saxpy_mpi"),
        tripOnly("scaling-and-traces/traces/pytorch_2_ranks"),
        hatchet("cprofile/cycle"),
        hatchet("gprof2dot/cpi"),
        hatchet("pyinstrument/hatchet"),
        hatchet("hatchet-hdf5/tau-cpi-mpi"),
        hatchet("hatchet-hdf5/two-roots"),
        tripOnly("samplers/folded/sample1.collapsed"),
        tripOnly("samplers/pprof/labels.pb.gz"),
        tripOnly("timemory/ranks_threads/per_thread"));
  }

  /** A directory under {@code hatchet} that holds the profile and {@code expected.json}. */
  static ReaderCase hatchet(String directory) {
    String source = "hatchet/" + directory;
    return new ReaderCase(source, source + "/expected.json", answer -> {}, List.of());
  }

  /** The answer has a row for every location, also for those that never visited the path. */
  static ReaderCase cube(String directory) {
    String source = "scaling-and-traces/cubex/" + directory;
    return new ReaderCase(
        source,
        source + "/expected.json",
        answer -> {
          answer.putArray("index").add("node").add("rank").add("thread");
          answer.withArrayProperty("rows").removeIf(row -> row.at("/values/visits").asInt() == 0);
        },
        List.of());
  }

  /** A profile without a recorded frame, which only takes the trip through the pipeline. */
  static ReaderCase tripOnly(String source) {
    return new ReaderCase(source, "", answer -> {}, List.of());
  }

  /** With another answer, such as {@code corrected.json}, in the same directory. */
  ReaderCase answeredBy(String file) {
    return new ReaderCase(source, Path.of(answer).resolveSibling(file).toString(), amend, options);
  }

  ReaderCase amended(Consumer<ObjectNode> more) {
    return new ReaderCase(source, answer, amend.andThen(more), options);
  }

  ReaderCase shownWith(String... more) {
    return new ReaderCase(source, answer, amend, List.of(more));
  }

  /** Where Hatchet took Caliper's inclusive metrics for exclusive ones, by their aliases. */
  ReaderCase allInclusive() {
    return amended(answer -> answer.set("inclusive", answer.remove("exclusive")));
  }

  /** Where the answer has columns that are no metrics. */
  ReaderCase without(String... columns) {
    Set<String> gone = Set.of(columns);
    return amended(
        answer -> {
          answer.withArrayProperty("exclusive").removeIf(name -> gone.contains(name.asText()));
          answer.required("rows").forEach(row -> row.withObjectProperty("values").remove(gone));
        });
  }

  /**
   * Hatchet names a line after the file that the XML mentioned last. Its reading of the profile has
   * the right file, at the line's function.
   */
  static void nameLinesAfterTheirOwnFiles(JsonNode answer) {
    Map<JsonNode, String> files = new HashMap<>();
    Map<JsonNode, String> lines = new HashMap<>();
    try {
      for (JsonNode row : hatchet("hpctoolkit/cpi").expected().required("rows")) {
        ArrayNode caller = row.withArrayProperty("path").deepCopy();
        caller.remove(caller.size() - 1);
        files.put(row.get("path"), row.at("/attributes/file").asText().replaceFirst(".*/", ""));
        if (row.at("/attributes/type").asText().equals("S")) {
          lines.put(row.get("path"), files.get(caller) + ":" + row.at("/attributes/line").asInt());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (JsonNode row : answer.required("rows")) {
      ArrayNode path = row.withArrayProperty("path");
      if (lines.containsKey(path)) {
        path.set(path.size() - 1, lines.get(path));
      }
    }
  }

  /** Skips the test where the reference files are absent. */
  Path path() {
    assumeTrue(Files.isDirectory(REFERENCE), "no reference files at " + REFERENCE);
    return REFERENCE.resolve(source);
  }

  JsonNode expected() throws IOException {
    JsonNode recorded = new ObjectMapper().readTree(REFERENCE.resolve(answer).toFile());
    ObjectNode frame =
        (ObjectNode) (recorded.has("corrected") ? recorded.get("corrected") : recorded);
    amend.accept(frame);
    return frame;
  }

  /** The arguments that print this profile, or the job made of it, as JSON. */
  Object[] show(Object from) {
    return Stream.concat(Stream.of("show", from, "--format=json"), options.stream()).toArray();
  }

  @Override
  public String toString() {
    return source;
  }
}
