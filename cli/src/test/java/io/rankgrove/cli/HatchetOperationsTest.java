package io.rankgrove.cli;

import static io.rankgrove.cli.HatchetAnswers.assertSameFrame;
import static io.rankgrove.cli.Run.rankgrove;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each operation recorded from Hatchet, typed as options of {@code show}, gives its answer. */
class HatchetOperationsTest {
  private static final Path REFERENCE =
      Path.of(System.getProperty("rankgrove.reference"), "hatchet");
  private static final int CASES = 52;
  private static final ObjectMapper JSON = new ObjectMapper();

  static IntStream cases() {
    return IntStream.rangeClosed(1, CASES);
  }

  @ParameterizedTest(name = "case {0}")
  @MethodSource("cases")
  void shouldGiveHatchetsAnswerLessItsFaults(int number) throws IOException {
    JsonNode recorded = load(number);
    List<String> inputs =
        recorded
            .required("input")
            .valueStream()
            .map(input -> REFERENCE.resolve(input.asText()).toString())
            .toList();
    List<String> command = new ArrayList<>(List.of("show", inputs.get(0), "--format=json"));
    String last = "";
    for (JsonNode step : recorded.required("operation")) {
      command.addAll(options(step, inputs.get(inputs.size() - 1)));
      last = step.required("op").asText();
    }

    if (recorded.at("/format/0").asText().equals("hpctoolkit")) {
      ReaderCase.nameLinesAfterTheirOwnFiles(recorded.required("expected"));
    }

    String out = rankgrove(command.toArray()).succeeded().out();

    assertSameOutput(
        last, out, recorded.required(recorded.has("corrected") ? "corrected" : "expected"));
    if (recorded.has("expected_other")) {
      assertSameFrame(rightOfUnify(inputs), recorded.required("expected_other"));
    }
  }

  private static List<String> options(JsonNode step, String right) {
    String operation = step.required("op").asText();
    return switch (operation) {
      case "filter" -> filter("--where=" + condition(step.required("where")), step);
      case "query" -> {
        JsonNode query = step.required("query");
        yield filter("--query=" + (query.isTextual() ? query.asText() : query.toString()), step);
      }
      case "drop_index_levels" -> List.of("--reduce", step.required("function").asText());
      case "update_inclusive_columns" -> List.of("--update-inclusive");
      case "generate_exclusive_columns" -> List.of("--update-exclusive");
      case "subtree_sum", "subgraph_sum" ->
          List.of(
              "--" + operation.replace('_', '-'),
              step.at("/columns/0").asText() + "=" + step.at("/out_columns/0").asText());
      case "unify" -> List.of("--unify", right);
      case "add" -> List.of("--plus", right);
      case "sub" -> List.of("--minus", right);
      case "mul" -> List.of("--times", right);
      case "div" -> List.of("--over", right);
      case "groupby_aggregate" -> {
        List<String> options = new ArrayList<>(List.of("--group-by", step.required("by").asText()));
        step.required("aggregate")
            .forEachEntry(
                (column, how) -> options.add("--aggregate=" + column + "=" + how.asText()));
        yield options;
      }
      default -> output(operation, step);
    };
  }

  private static List<String> output(String operation, JsonNode step) {
    String format =
        switch (operation) {
          case "to_flamegraph" -> "folded";
          case "to_json" -> "hatchet";
          default -> operation.replace("to_", "");
        };
    List<String> options = new ArrayList<>(List.of("--format=" + format, "--no-header"));
    step.forEachEntry(
        (name, value) -> {
          if (!name.equals("op")) {
            (value.isArray() ? value.valueStream() : Stream.of(value))
                .forEach(v -> options.add("--" + name.replace("_column", "") + "=" + v.asText()));
          }
        });
    return options;
  }

  private static List<String> filter(String selection, JsonNode step) {
    List<String> options = new ArrayList<>(List.of(selection));
    if (!step.required("squash").asBoolean()) {
      options.add("--no-squash");
    }
    if (!step.path("update_inclusive").asBoolean(true)) {
      options.add("--keep-inclusive");
    }
    if (step.has("multi_index_mode")) {
      options.add("--match=" + step.required("multi_index_mode").asText());
    }
    return options;
  }

  private static String condition(JsonNode where) {
    return "%s %s %s"
        .formatted(
            where.required("column"), where.required("is").asText(), where.required("value"));
  }

  private static void assertSameOutput(String operation, String out, JsonNode expected)
      throws IOException {
    String text = expected.path("text").asText();
    switch (operation) {
      case "tree" -> assertThat(trimmedLines(out)).isEqualTo(trimmedLines(text));
      case "to_flamegraph" -> assertThat(out).isEqualTo(text.replace("; ", ";"));
      case "to_dot" -> assertThat(statements(out)).isNotEmpty().isEqualTo(statements(text));
      case "to_literal" -> assertThat(JSON.readTree(out)).isEqualTo(expected.required("json"));
      case "to_json" -> assertSameFile(JSON.readTree(out), expected.required("json"));
      default -> assertSameFrame(JSON.readTree(out), expected);
    }
  }

  /** Hatchet lists children in the order of its input, and we list them by name. */
  private static void assertSameFile(JsonNode actual, JsonNode expected) {
    for (JsonNode children : expected.findValues("children")) {
      List<Integer> sorted = children.valueStream().map(JsonNode::asInt).sorted().toList();
      sorted.forEach(((ArrayNode) children).removeAll()::add);
    }
    expected.forEachEntry((key, value) -> assertThat(actual.path(key)).as(key).isEqualTo(value));
  }

  private static List<String> trimmedLines(String tree) {
    return tree.lines().map(String::stripTrailing).toList();
  }

  /** The nodes with their colours and labels, and the edges. */
  private static List<String> statements(String dot) {
    return dot.lines()
        .filter(line -> line.startsWith("\""))
        .map(line -> line.replaceFirst("(, tooltip=| shape=).*", ""))
        .toList();
  }

  /** The right side keeps its own rows, on the graph of both. */
  private static JsonNode rightOfUnify(List<String> inputs) throws IOException {
    String own = "_missing_node != 2";
    return JSON.readTree(
        rankgrove(
                "show",
                inputs.get(1),
                "--unify",
                inputs.get(0),
                "--where",
                own,
                "--no-squash",
                "--format=json")
            .succeeded()
            .out());
  }

  private static JsonNode load(int number) throws IOException {
    assumeTrue(Files.isDirectory(REFERENCE), "no reference files at " + REFERENCE);
    String prefix = String.format(Locale.ROOT, "%02d-", number);
    try (Stream<Path> files = Files.list(REFERENCE.resolve("operations"))) {
      Path file =
          files
              .filter(f -> String.valueOf(f.getFileName()).startsWith(prefix))
              .findAny()
              .orElseThrow();
      return JSON.readTree(file.toFile());
    }
  }
}
