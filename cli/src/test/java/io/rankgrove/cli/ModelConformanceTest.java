package io.rankgrove.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Extra-P's answers for the public cases. */
class ModelConformanceTest {
  static final Path REFERENCE =
      Path.of(System.getProperty("rankgrove.reference"), "scaling-and-traces");

  @BeforeEach
  void needsTheReferenceCases() {
    assumeTrue(Files.isDirectory(REFERENCE), "no reference cases in " + REFERENCE);
  }

  @TestFactory
  Stream<DynamicTest> shouldModelExtrapFilesAsExtrapDoes() throws IOException {
    try (Stream<Path> cases = Files.list(REFERENCE.resolve("models"))) {
      return cases.sorted().toList().stream()
          .map(
              folder ->
                  DynamicTest.dynamicTest(folder.getFileName().toString(), () -> check(folder)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"simple_threaded", "single_parameter", "synthetic_hybrid"})
  void shouldModelCubeRunsAsExtrapDoes(String set) throws IOException {
    Path folder = REFERENCE.resolve("cubesets").resolve(set);

    for (String scaling : List.of("weak", "weak_threaded", "strong")) {
      Run run =
          Run.rankgrove("model", folder.resolve("input"), "--scaling", scaling, "--format", "json");

      ExtrapAnswers.assertMatches(
          ExtrapAnswers.parse(run.succeeded().out()), expected(folder).get(scaling), false);
    }
  }

  static JsonNode expected(Path folder) throws IOException {
    return ExtrapAnswers.parse(Files.readString(folder.resolve("expected.json")));
  }

  private static void check(Path folder) throws IOException {
    JsonNode expected = expected(folder);
    List<String> command =
        new ArrayList<>(List.of("model", folder + "/input.*", "--format", "json"));
    if (expected.at("/options/allow_negative_exponents").asBoolean()) {
      command.add("--negative-exponents");
    }

    Run run = Run.rankgrove(command.toArray()).succeeded();

    ExtrapAnswers.assertMatches(
        ExtrapAnswers.parse(run.out()), expected, folder.endsWith("jsonl_cross_matrix_2p"));
  }
}
