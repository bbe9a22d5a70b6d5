package io.rankgrove.cli.c;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingInt;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.cli.Run;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.time.Track;
import io.rankgrove.schemas.internal.SpoolFormat.Found;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The scenarios are in ingest/c/test/scenarios.c. */
class CRecorderIT extends CJobCase {
  @Test
  void timesNestedRegionsWithTheirStatistics() throws IOException {
    environment.put("RANKGROVE_INTERVAL", "0.004");
    assertThat(play("steps").err()).isEmpty();
    JsonNode frame = watchAndAsk("show");

    assertComplete(frame);
    assertThat(spoolDirectory()).isEmptyDirectory();
    assertThat(laps(frame)).isEqualTo(Map.of("main", 1, "main > step", 3, "main > step > Δt", 6));
    JsonNode step = values(frame, "main > step");
    double seconds = step.get("time (inc)").asDouble();
    double inner = seconds(frame, "main > step > Δt");
    double shortest = step.get("min.time (inc)").asDouble();
    double longest = step.get("max.time (inc)").asDouble();
    double middle = seconds - shortest - longest;
    assertThat(step.get("sum.time (inc)").asDouble()).isCloseTo(seconds, within(1e-9));
    assertThat(step.get("time").asDouble()).isCloseTo(seconds - inner, within(1e-9));
    assertThat(shortest).isBetween(0.01, middle + 1e-9);
    assertThat(step.get("sqr.time (inc)").asDouble())
        .isCloseTo(shortest * shortest + middle * middle + longest * longest, within(1e-9));
  }

  @Test
  void findsItsPlaceInTheEnvironment() throws IOException {
    environment.clear();
    environment.putAll(
        Map.of(
            "SLURM_JOB_ID", "4711",
            "SLURM_STEP_ID", "0",
            "RANK", "two",
            "PMI_RANK", " 6 ",
            "PMI_SIZE", "8",
            "RANKGROVE_RUN", "first",
            "RANKGROVE_PARAMS", " n = 20, mesh=a=b,,oops",
            "RANKGROVE_INTERVAL", "1s",
            "RANKGROVE_SPOOL", "not/there/yet"));
    assertThat(play("steps").err())
        .contains("RANKGROVE_INTERVAL is '1s'", "'oops' in RANKGROVE_PARAMS")
        .hasLineCount(2);

    Fragment last = SpoolContents.read(directory.resolve("not/there/yet")).lastFragment();
    assertThat(List.of(last.job(), last.rank(), last.rankCount(), last.parameters()))
        .containsExactly("scenarios-4711.0@first", 6, 8, Map.of("n", "20", "mesh", "a=b"));
  }

  @Test
  void prefersWhatTheProgramSets() throws IOException {
    environment.putAll(
        Map.of("RANK", "2", "RANKGROVE_RUN", "first", "RANKGROVE_PARAMS", "n=20,mesh=fine"));
    assertThat(play("settings").err()).contains("ignoring rank 5 of 3").hasLineCount(1);

    Fragment last = spool().lastFragment();
    assertThat(List.of(last.job(), last.rank(), last.rankCount(), last.last()))
        .containsExactly("given_name@first", 1, 3, true);
    assertThat(last.parameters()).isEqualTo(Map.of("n", "30", "mesh", "fine"));
    assertThat(last.metadata())
        .containsOnlyKeys("commit", "rankgrove.started")
        .containsEntry("commit", "abc");
    assertThat(spool().fragments()).allMatch(fragment -> fragment.shape().size() <= 1);
  }

  @Test
  void repairsAndCutsLabels() throws IOException {
    play("odd_labels");
    assertThat(laps(watchAndAsk("show")))
        .isEqualTo(
            Map.of(
                "€".repeat(21_845),
                1,
                "\uFFFD".repeat(21_845),
                1,
                "caf\uFFFD",
                2,
                "\uFFFD\uFFFD\uFFFD \uFFFD\uFFFD 🌳",
                1,
                "",
                1,
                "null",
                1));
  }

  @Test
  void attachesWorkersAndReusesTheTreesOfEndedThreads() throws IOException {
    environment.put("RANKGROVE_INTERVAL", "0.002");
    assertThat(play("threads").err()).isEmpty();
    JsonNode frame = watchAndAsk("show");

    assertComplete(frame);
    assertThat(laps(frame))
        .isEqualTo(
            Map.of(
                "main", 1, "main > work", 500_000, "main > request", 400, "main > unfinished", 0));
    assertThat(frame.findValues("thread").stream().mapToInt(JsonNode::asInt).max()).hasValue(255);
    JsonNode main = values(frame, "main");
    assertThat(main.get("time").asDouble()).isBetween(0.0, main.get("time (inc)").asDouble());
  }

  @Test
  void splitsALargeTreeAndRotatesTheSegment() throws IOException {
    environment.put("RANKGROVE_INTERVAL", "600");
    play("wide");
    SpoolContents spool = spool();

    assertThat(spool.endings()).containsExactly(Found.END, Found.END);
    assertThat(spool.fragments().get(1).partCount()).isGreaterThan(4);
    assertThat(spool.fragments().get(0).metadata()).containsEntry("rankgrove.interval", "600000");
    JsonNode frame = watchAndAsk("show");
    assertComplete(frame);
    assertThat(laps(frame)).hasSize(25_002);
    assertThat(laps(frame).values()).containsOnly(1);
    JsonNode solve = values(frame, "main > solve");
    assertThat(solve.get("time (inc)").asDouble())
        .isCloseTo(solve.get("sum.time (inc)").asDouble(), within(1e-9));
  }

  @Test
  void stopsGrowingAtItsLimitsAndKeepsItsPlace() throws IOException {
    assertThat(play("past_limits").err()).contains("250000 call paths").hasLineCount(1);
    List<Fragment> fragments = spool().fragments();

    assertThat(fragments.stream().mapToInt(f -> f.shape().levels()).max()).hasValue(10_000);
    assertThat(
            fragments.stream()
                .flatMap(fragment -> fragment.columns().stream().limit(1))
                .flatMapToDouble(column -> Arrays.stream(column.fields().get(Field.LAPS)))
                .filter(laps -> !Double.isNaN(laps))
                .sum())
        .isEqualTo(250_001);
  }

  @Test
  void sendsChosenRangesAndJoinsManyWithoutChangingTheirTime() throws IOException {
    environment.putAll(
        Map.of("RANKGROVE_RANGES", "main, poll=p*e,poll=test", "RANKGROVE_INTERVAL", "600"));
    assertThat(play("ranges").err()).isEmpty();
    Map<String, Integer> counts =
        spool().tracks().stream().collect(groupingBy(Track::category, summingInt(Track::size)));
    JsonNode frame = watchAndAsk("show");
    Map<String, Double> covered =
        ask("timeline")
            .get("rows")
            .valueStream()
            .collect(
                toMap(r -> r.get("category").asText(), r -> r.get("coveredNs").asLong() / 1e9));

    assertThat(counts).hasSize(3).containsEntry("main", 2).containsEntry("io", 3);
    assertThat(counts.get("poll")).isBetween(8193, 16_384);
    assertThat(covered.get("main")).isCloseTo(seconds(frame, "main"), within(1e-9));
    assertThat(covered.get("io")).isCloseTo(seconds(frame, "main > write[0] mesh"), within(1e-9));
    assertThat(covered.get("poll"))
        .isCloseTo(seconds(frame, "main > probe") + seconds(frame, "main > test"), within(1e-9));
  }

  private static double seconds(JsonNode frame, String path) {
    return values(frame, path).get("time (inc)").asDouble();
  }

  private Run play(String scenario) throws IOException {
    return run(CBuild.program("scenarios"), scenario);
  }
}
