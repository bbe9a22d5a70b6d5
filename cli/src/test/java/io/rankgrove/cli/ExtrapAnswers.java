package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;

/** Compares the JSON of {@code model} with what Extra-P made of the same input. */
final class ExtrapAnswers {
  private static final double MEASURED = 1e-9;
  private static final double MODELLED = 1e-6;

  private ExtrapAnswers() {}

  static JsonNode parse(String json) throws IOException {
    return new ObjectMapper().readTree(json);
  }

  /** The series by "metric of callpath". */
  static Map<String, JsonNode> series(JsonNode document) {
    Map<String, JsonNode> byName = new LinkedHashMap<>();
    for (JsonNode series : document.get("series")) {
      byName.put(series.get("metric").asText() + " of " + series.get("callpath").asText(), series);
    }
    return byName;
  }

  /** Extra series are fine. Where several forms tie, only the SMAPE is compared. */
  static void assertMatches(JsonNode actual, JsonNode expected, boolean formsTie) {
    assertThat(actual.get("parameters")).isEqualTo(expected.get("parameters"));
    Map<String, JsonNode> ours = series(actual);
    assertThat(ours.keySet()).containsAll(series(expected).keySet());
    SoftAssertions all = new SoftAssertions();
    series(expected)
        .forEach(
            (name, theirs) -> {
              double largest = compareMeasurements(all, name, ours.get(name), theirs);
              JsonNode model = ours.get(name).get("model");
              compare(all, name, "smape", model, theirs.get("model"), MODELLED, 1e-6);
              if (!formsTie) {
                compareModels(all, name, model, theirs.get("model"), largest);
              }
            });
    all.assertAll();
  }

  /** Returns the largest size of a mean. */
  private static double compareMeasurements(
      SoftAssertions all, String name, JsonNode ours, JsonNode theirs) {
    Map<JsonNode, JsonNode> byPoint = new HashMap<>();
    ours.get("measurements").forEach(measured -> byPoint.put(measured.get("point"), measured));
    assertThat(byPoint.keySet())
        .as(name)
        .containsExactlyInAnyOrderElementsOf(theirs.get("measurements").findValues("point"));
    double largest = 0;
    for (JsonNode expected : theirs.get("measurements")) {
      double size = Math.abs(expected.get("mean").asDouble());
      JsonNode point = expected.get("point");
      for (String field : List.of("mean", "median", "min", "max", "std", "repetitions")) {
        // The deviation of equal values is zero here, and a rounding error of their mean in NumPy.
        compare(
            all,
            name + " at " + point,
            field,
            byPoint.get(point),
            expected,
            MEASURED,
            1e-15 * size);
      }
      largest = Math.max(largest, size);
    }
    return largest;
  }

  private static void compareModels(
      SoftAssertions all, String name, JsonNode ours, JsonNode theirs, double largest) {
    compare(all, name, "constant", ours, theirs, 0, MODELLED * largest);
    compare(all, name, "rss", ours, theirs, MODELLED, 1e-18 * largest * largest);
    compare(all, name, "ar2", ours, theirs, MODELLED, 0);
    all.assertThat(factors(ours)).as(name).isEqualTo(factors(theirs));
    for (int term = 0;
        term < Math.min(ours.get("terms").size(), theirs.get("terms").size());
        term++) {
      compare(
          all,
          name,
          "coefficient",
          ours.get("terms").get(term),
          theirs.get("terms").get(term),
          MODELLED,
          0);
    }
  }

  private static List<String> factors(JsonNode model) {
    return model.findValues("factors").stream()
        .map(
            factors ->
                Stream.of("parameter", "poly", "log")
                    .map(factors::findValuesAsText)
                    .toList()
                    .toString())
        .toList();
  }

  private static void compare(
      SoftAssertions all,
      String name,
      String field,
      JsonNode ours,
      JsonNode theirs,
      double relative,
      double floor) {
    double expected = theirs.get(field).asDouble(Double.NaN);
    all.assertThat(ours.get(field).asDouble(Double.NaN))
        .as("%s of %s", field, name)
        .isCloseTo(expected, within(Math.max(floor, relative * Math.abs(expected))));
  }
}
