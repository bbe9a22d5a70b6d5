package io.rankgrove.model.internal.trend;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.internal.trend.Nights.Found;
import io.rankgrove.model.internal.trend.TrendChange.Kind;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Prints and bounds the rates of docs/trend.md, which are of {@code -Dtrend.seeds=300}. */
class TrendRatesTest {
  private static final int SEEDS = Integer.getInteger("trend.seeds", 9);
  private static final int NIGHTS = 16;

  /** In 300 paths, these have 8% and 0.8% of a run. */
  private static final int LARGE = 1;

  private static final int SMALL = 19;

  record Noise(
      String name, int paths, UnaryOperator<Nights> add, double leastFound, double mostFalse) {
    @Override
    public String toString() {
      return name + ", " + paths + " paths";
    }
  }

  static Stream<Noise> noises() {
    return Stream.of(
        new Noise("3%", 300, nights -> nights.noise(0.03, 0), 0.97, 0.02),
        new Noise("5%", 300, nights -> nights.noise(0.05, 0), 0.7, 0.02),
        new Noise("5%", 20, nights -> nights.noise(0.05, 0), 0.75, 0.02),
        new Noise(
            "3%, a tenth at 6%",
            300, nights -> nights.noise(k -> k % 10 == 0 ? 0.06 : 0.03), 0.95, 0.02),
        new Noise(
            "3%, others 1% to 25%",
            300,
            nights ->
                nights.noise(k -> k == LARGE || k == SMALL ? 0.03 : 0.01 * Math.pow(1 + k % 5, 2)),
            0.95,
            0.02),
        new Noise("3% and 10% shared", 300, nights -> nights.noise(0.03, 0.1), 0.95, 0.02),
        new Noise("3% and spikes", 300, nights -> nights.noise(0.03, 0).spikes(0.02), 0.85, 0.05),
        new Noise("20,000 samples", 300, nights -> nights.sampled(20_000), 0.97, 0.02),
        new Noise("300 samples", 300, nights -> nights.sampled(300), 0, 0.02));
  }

  @ParameterizedTest
  @MethodSource("noises")
  void aStepOfAFifthIsFoundAndLittleElse(Noise noise) {
    LongFunction<Nights> steady = seed -> noise.add.apply(new Nights(seed, NIGHTS, noise.paths));
    List<List<Found>> ofSteady =
        LongStream.range(0, SEEDS).mapToObj(s -> steady.apply(s).findings(true)).toList();
    double falsely = rate(ofSteady, found -> found.change().confirmed());
    double unconfirmed = rate(ofSteady, found -> !found.change().confirmed());
    double[] large = planted(noise, LARGE);
    double[] small = planted(noise, SMALL);

    System.out.printf(
        Locale.ROOT,
        "%-30s large %5.1f%%  small %5.1f%%  beside it %4.1f%%  false %4.1f%%  unconfirmed %4.1f%%%n",
        noise,
        100 * large[0],
        100 * small[0],
        100 * large[1],
        100 * falsely,
        100 * unconfirmed);
    assertThat(large[0]).isGreaterThanOrEqualTo(noise.leastFound - slack(noise.leastFound));
    assertThat(falsely).isLessThanOrEqualTo(noise.mostFalse + slack(noise.mostFalse));
  }

  /** Three standard errors of a rate over the seeds. */
  private static double slack(double rate) {
    return 3 * Math.sqrt(rate * (1 - rate) / SEEDS);
  }

  /** How often the step is found at its night, and how often another path is named. */
  private static double[] planted(Noise noise, int path) {
    int found = 0;
    int others = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      int night = 4 + seed % 9;
      Nights nights = new Nights(seed, NIGHTS, noise.paths).plant(path, at -> at < night ? 1 : 1.2);
      List<Found> all =
          noise.add.apply(nights).findings(true).stream()
              .filter(one -> one.change().confirmed())
              .toList();
      Predicate<Found> isOfPath = one -> one.group().equals("gcc") && one.path().equals("f" + path);
      found +=
          all.stream()
                  .filter(isOfPath)
                  .anyMatch(one -> one.change().kind() == Kind.STEP && one.change().run() == night)
              ? 1
              : 0;
      others +=
          all.stream().filter(isOfPath.negate()).anyMatch(one -> !one.path().equals("total"))
              ? 1
              : 0;
    }
    return new double[] {(double) found / SEEDS, (double) others / SEEDS};
  }

  private static double rate(List<List<Found>> series, Predicate<Found> counts) {
    return (double) series.stream().filter(all -> all.stream().anyMatch(counts)).count() / SEEDS;
  }
}
