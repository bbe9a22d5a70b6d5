package io.rankgrove.readers;

import static io.rankgrove.testing.Flags.assertThatThrownBy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.scaling.internal.Analysis;
import io.rankgrove.model.scaling.internal.Estimator;
import io.rankgrove.model.scaling.internal.Experiment;
import io.rankgrove.model.scaling.internal.Measurement;
import io.rankgrove.model.scaling.internal.MetricSelection;
import io.rankgrove.model.scaling.internal.Series;
import io.rankgrove.readers.internal.runs.ScalingInputs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ExtrapFilesTest {
  private static final String TEXT =
      """
      # two parameters
      PARAMETER p n
      POINTS (2 10) (4 10)
      METRIC time
      REGION main->solve
      DATA 1.5 2.5
      DATA 3e0 5
      """;
  private static final String JSON =
      """
      {"parameters": ["p", "n"], "measurements": {"main->solve": {"time": [
        {"point": [2, 10], "values": [1.5, 2.5]},
        {"point": [4, 10], "values": [3, 5]}]}}}
      """;
  private static final String JSON_LINES =
      """
      {"params": {"p": 2, "n": 10}, "callpath": "main->solve", "metric": "time", "value": 1.5}
      {"params": {"n": 10, "p": 4}, "callpath": "main->solve", "metric": "time", "value": [3, 5]}
      {"params": {"p": 2, "n": 10}, "callpath": "main->solve", "metric": "time", "value": 2.5}
      """;
  private static final String JSON_WITH_IDS =
      """
      {"callpaths": [{"id": 1, "name": "main->solve"}], "metrics": [{"id": 1, "name": "time"}],
       "coordinates": [
        {"id": 1, "parameter_value_pairs": [{"parameter_id": 2, "parameter_value": 10}, {"parameter_id": 1, "parameter_value": 2}]},
        {"id": 2, "parameter_value_pairs": [{"parameter_id": 1, "parameter_value": 4}, {"parameter_id": 2, "parameter_value": 10}]}],
       "measurements": [
        {"callpath_id": 1, "coordinate_id": 1, "metric_id": 1, "value": 1.5},
        {"callpath_id": 1, "coordinate_id": 1, "metric_id": 1, "value": 2.5},
        {"callpath_id": 1, "coordinate_id": 2, "metric_id": 1, "value": 3},
        {"callpath_id": 1, "coordinate_id": 2, "metric_id": 1, "value": 5}],
       "parameters": [{"id": 2, "name": "n"}, {"id": 1, "name": "p"}]}
      """;
  private static final List<String> VALUES =
      List.of("[main, solve] time p=2 n=10 [1.5, 2.5]", "[main, solve] time p=4 n=10 [3.0, 5.0]");

  @TempDir Path directory;

  static List<String> samples() {
    return List.of(TEXT, JSON, JSON_LINES, JSON_WITH_IDS);
  }

  private Path write(String name, String content) throws IOException {
    return Files.writeString(directory.resolve(name), content);
  }

  private static Experiment read(Path... files) {
    ScalingInputs inputs = new ScalingInputs(List.of(files), ReadOptions.DEFAULT, note -> {});
    if (inputs.extrapFiles().isEmpty()) {
      throw new BadInputException(files[0] + " is taken for a profile");
    }
    return inputs.values().experiment(new MetricSelection(List.of(), false, true));
  }

  private static List<String> values(Path... files) {
    Experiment experiment = read(files);
    List<String> lines = new ArrayList<>();
    for (Series series : experiment.series()) {
      for (Measurement measured : series.measurements()) {
        lines.add(
            "%s %s %s %s"
                .formatted(
                    experiment.path(series),
                    series.metric().name(),
                    experiment.describe(measured.point()),
                    Arrays.toString(measured.values())));
      }
    }
    return lines;
  }

  @ParameterizedTest
  @MethodSource("samples")
  void shouldReadEachFormatHoweverItIsSaved(String sample) throws IOException {
    Path gzipped = Files.write(directory.resolve("gzipped"), Variants.gzip(sample.getBytes(UTF_8)));

    assertThat(values(write("plain", sample))).isEqualTo(VALUES);
    assertThat(values(write("windows", "\ufeff" + sample.replace("\n", "\r\n \r\n"))))
        .isEqualTo(VALUES);
    assertThat(values(gzipped)).isEqualTo(VALUES);
  }

  @Test
  void shouldReadTextAsPeopleTypeIt() throws IOException {
    String typed =
        """
        Data of the March runs
        Parameter p, n
          points (2,10), (4; 10)
        metric\ttime
        Region   main -> solve
        data 1.5, 2.5,
        data\t3;\u00a05
        """;

    assertThat(values(write("typed", typed))).isEqualTo(VALUES);
    assertThat(values(write("returns", TEXT.replace('\n', '\r')))).isEqualTo(VALUES);
  }

  @Test
  void shouldReadJsonLinesThatWereSavedAsAList() throws IOException {
    String list = "[" + JSON_LINES.strip().replace("\n", ",").replace("->", " -> ") + "]";

    assertThat(values(write("list", list))).isEqualTo(VALUES);
  }

  @Test
  void shouldReadAOneLineFileAndJoinItWithOthers() throws IOException {
    Path first = write("first", "{\"params\": {\"p\": 2, \"n\": 1}, \"value\": 1.5}");
    Path second = write("second", "{\"params\": {\"n\": 1, \"p\": 4}, \"value\": \"3\"}");
    Path other = write("other", "{\"params\": {\"x\": 4}, \"value\": 3}");

    assertThat(values(first, second))
        .containsExactly("[<root>] <default> p=2 n=1 [1.5]", "[<root>] <default> p=4 n=1 [3.0]");
    assertThatThrownBy(() -> read(first))
        .hasMessageContainingAll(first + ": ", "single point p=2 n=1");
    assertThatThrownBy(() -> read(first, other))
        .hasMessageStartingWith(other + ": line 1: it has the parameters x, but " + first);
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        Arguments.of(TEXT.replace("2.5", "2,5"), "line 6: '2,5' is not a finite number; write"),
        Arguments.of(TEXT.replace("2.5", "nan"), "line 6: 'nan' is not a finite number"),
        Arguments.of(
            TEXT.replace("(4 10)", "(4)"), "line 3: point 2 needs a value for each of p, n"),
        Arguments.of(TEXT.replace("(4 10)", "4 10"), "line 3: each point must be in brackets"),
        Arguments.of(TEXT.replace("p n", "p p"), "the parameter 'p' is named twice"),
        Arguments.of(TEXT.replace("DATA 3e0 5\n", ""), "line 6: the series ends after 1 DATA"),
        Arguments.of(TEXT + "DATA 7\n", "line 8: there are more DATA lines than the 2 points"),
        Arguments.of(TEXT.replace("REGION", "REGOIN"), "line 5: a line must start with"),
        Arguments.of(JSON.replace("[3, 5]", "[3, null]"), "line 3, column 36: 'null' is not"),
        Arguments.of(JSON.replace("[4, 10]", "[4]"), "line 3: a point needs a value for each"),
        Arguments.of(JSON.replace("\"parameters\"", "\"x\""), "it does not name its parameters"),
        Arguments.of(
            JSON_LINES.replace("\"p\": 4", "\"q\": 4"), "line 2: it has the parameters n, q"),
        Arguments.of(JSON_LINES.replace("2.5", "NaN"), "line 3, column 85: 'NaN' is not"),
        Arguments.of(
            JSON_WITH_IDS.replace("\"coordinate_id\": 2", "\"coordinate_id\": 3"),
            "line 8: nothing has the id"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void shouldNameTheLineAtFault(String content, String message) throws IOException {
    Path file = write("bad", content);

    assertThatThrownBy(() -> read(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith(file + ": ")
        .hasMessageContaining(message);
  }

  @Test
  void shouldRefuseAPathPastTheLimit() throws IOException {
    Path file = write("deep", TEXT.replace("main->", "a->".repeat(10_000)));

    assertThatThrownBy(() -> read(file))
        .hasMessageContainingAll("line 6", "10,001", "--limit depth");
  }

  @ParameterizedTest
  @MethodSource("samples")
  void shouldModelOrRefuseEveryMutant(String sample) throws IOException {
    Path file = write("mutant", sample);
    Analysis analysis = new Analysis(Estimator.MEDIAN, true, 1, Map.of(), false);

    Mutations.check(
        file,
        file,
        Mutations.textMutants(
            file, "DATA", "POINTS", "PARAMETER", "(", "->", "1e308", "\"params\""),
        () -> analysis.of(read(file)));
  }
}
