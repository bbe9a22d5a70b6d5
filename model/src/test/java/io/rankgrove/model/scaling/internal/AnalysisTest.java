package io.rankgrove.model.scaling.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.Limits;
import io.rankgrove.model.scaling.internal.Finding.Caveat;
import io.rankgrove.testing.Flags;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnalysisTest {
  private static final Analysis BY_GROWTH = new Analysis(Estimator.MEAN, false, 0, Map.of(), false);

  private final ValueTable table = new ValueTable(Limits.DEFAULT);

  @BeforeEach
  void begin() {
    table.begin("a test", List.of("p"));
  }

  /** A value of NaN leaves the point out. */
  private void add(String path, DoubleUnaryOperator truth) {
    for (double p = 2; p <= 32; p *= 2) {
      if (!Double.isNaN(truth.applyAsDouble(p))) {
        table.add(List.of(path), "time", new double[] {p}, new double[] {truth.applyAsDouble(p)});
      }
    }
  }

  private Findings findings(Analysis analysis) {
    return analysis.of(table.experiment(new MetricSelection(List.of(), false, false)));
  }

  private Map<String, Finding> byPath(Analysis analysis) {
    Findings findings = findings(analysis);
    Map<String, Finding> byPath = new LinkedHashMap<>();
    findings.ranked().forEach(f -> byPath.put(findings.experiment().path(f.series()).get(0), f));
    return byPath;
  }

  @Test
  void shouldRankByGrowthOrByPrediction() {
    add("falling", p -> 500 - p * p / 4);
    add("flat", p -> 1_000);
    add("linear", p -> p);
    add("quadratic", p -> 1e-3 * p * p);
    add("superlinear", p -> 1e-3 * p * Math.log(p));

    Map<String, Finding> predicted =
        byPath(new Analysis(Estimator.MEAN, false, 0, Map.of("p", 4096.0), true));

    assertThat(byPath(BY_GROWTH).keySet())
        .containsExactly("quadratic", "superlinear", "linear", "flat", "falling");
    assertThat(predicted.keySet())
        .containsExactly("quadratic", "linear", "flat", "superlinear", "falling");
    assertThat(predicted.get("quadratic").predicted()).isCloseTo(16_777.216, within(1e-6));
    assertThat(predicted.get("quadratic").predictedSharePercent()).isCloseTo(76.6, within(0.1));
    assertThat(predicted.get("falling").caveats()).containsExactly(Caveat.BELOW_ZERO);
  }

  @Test
  void shouldRankPoorFitsOfNegligiblePathsLast() {
    DoubleUnaryOperator erratic = p -> p * p * (p == 4 || p == 16 ? 1.6 : 1);
    add("flat", p -> 1_000);
    add("noise", p -> 1e-3 * erratic.applyAsDouble(p));
    add("large", erratic);
    add("small", p -> 1e-3 * p);

    Map<String, Finding> predicted =
        byPath(new Analysis(Estimator.MEAN, false, 0, Map.of("p", 1e7), true));

    assertThat(predicted.get("noise").predicted())
        .isGreaterThan(predicted.get("small").predicted());
    assertThat(predicted.get("large").caveats()).contains(Caveat.POOR_FIT);
    assertThat(predicted.keySet()).containsExactly("large", "small", "flat", "noise");
    assertThat(byPath(BY_GROWTH).keySet()).containsExactly("large", "small", "flat", "noise");
  }

  @ParameterizedTest
  @CsvSource({"MIN, constant", "MEDIAN, p", "MAX, p^2"})
  void shouldFitTheChosenMeasure(Estimator estimator, String growth) {
    add("work", p -> 1);
    add("work", p -> p);
    add("work", p -> p * p);

    Finding work = byPath(new Analysis(estimator, false, 0, Map.of(), false)).get("work");

    assertThat(work.growth().describe(List.of("p"))).isEqualTo(growth);
  }

  @Test
  void shouldMarkWhatCannotBeTrusted() {
    add("good", p -> p);
    add("spike", p -> p == 8 ? 9 : 1);
    add("late", p -> p < 8 ? Double.NaN : p);
    add("strong", p -> 100 / p);

    Map<String, Finding> found = byPath(BY_GROWTH);

    assertThat(found.get("good").caveats()).isEmpty();
    assertThat(found.get("spike").caveats()).containsExactly(Caveat.POOR_FIT);
    assertThat(found.get("late").caveats())
        .containsExactly(Caveat.FEW_POINTS, Caveat.MISSING_POINTS);
    assertThat(Flags.texts(findings(BY_GROWTH).warnings()).toString())
        .contains("late is missing at p=2", "--negative-exponents");
    assertThat(
            byPath(new Analysis(Estimator.MEAN, true, 0, Map.of(), false)).get("strong").caveats())
        .isEmpty();
  }

  @Test
  void shouldDropOnlyPathsThatAreSmallAtEveryPoint() {
    add("large", p -> 100);
    add("small", p -> 0.5);
    add("zero", p -> 0);
    add("emerging", p -> p / 20);
    Analysis fromOnePercent = new Analysis(Estimator.MEAN, false, 1, Map.of(), false);

    assertThat(byPath(fromOnePercent).keySet()).containsExactly("emerging", "large");
    assertThat(findings(fromOnePercent).smallPaths()).isEqualTo(2);
  }

  @Test
  void shouldSayWhenAParameterNeverVariesAlone() {
    ValueTable diagonal = new ValueTable(Limits.DEFAULT);
    diagonal.begin("a test", List.of("p", "n"));
    for (double p = 1; p <= 5; p++) {
      diagonal.add(List.of("work"), "time", new double[] {p, 10 * p}, new double[] {p});
    }

    assertThat(
            Flags.texts(
                BY_GROWTH
                    .of(diagonal.experiment(new MetricSelection(List.of(), false, false)))
                    .warnings()))
        .hasSize(2)
        .allMatch(warning -> warning.contains("changes only along with another parameter"));
  }
}
