package io.rankgrove.model.internal.trend;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunOrderTest {
  private static final long DAY_MS = 86_400_000;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "n | -2; 0.05; 0.10; 0.5; 9; 10; 1e3",
        "dt | 1.15; 1.2; 1.9",
        "size | 512; 64k; 1M; 2 GiB",
        "voltage | 0.85; 0.9; 1.1",
        "gcc | 1.2; 1.9; 1.10; 1.11",
        "version | 1.9; 1.11",
        "tag | v1.9.3; 1.10.0-beta; v1.10.0-rc2; v1.10.0-rc10; v1.10.0; v1.10.0-3-gabc; v1.10.1",
        "build | b; build9; Build10",
        "day | 2026-9-30; 2026-10-01T03:00:00+02:00; 2026-10-01 02:00; 20261002; 2026_10_03",
        "day | 30.11.2026; 1.12.2026; 02.01.2027",
        "day | 11/30/2026; 12/01/2026; 01/02/2027",
        "day | 11/01/2026; 11/02/2026; 12/01/2026; 01/01/2027",
        "day | 28 Feb 2026; March 1, 2026; 2026-Apr-02; Tue Dec  1 03:00:00 UTC 2026"
      })
  void valuesAreOrderedAsTheirUsersMeanThem(String key, String ascending) {
    List<String> values = List.of(ascending.split("; ", -1));
    List<TrendRun> runs = new ArrayList<>();
    values.forEach(value -> runs.add(0, run("x", 0, 0, Map.of(key, value))));

    assertThat(new RunOrder(runs, Optional.of(key)).runs())
        .map(run -> run.value(key))
        .isEqualTo(values);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "z/2026-11-30/out; a/2026-12-01/out; m/2026/12/02/out | the dates in their names",
        "30-11-2026; 01-12-2026; 02-12-2026 | the dates in their names",
        "230906-105532_9_b; 230906-105642_8_a; 230907-000000_1_c | the dates in their names",
        "clang15/run9; gcc12/run9; clang15/run10; gcc12/run10; clang15/run11 | name",
        "week48/day6; week48/day7; week49/day1 | name",
        "v1.9; v1.10; v2.0 | name"
      })
  void namesOrderFilesWhoseTimesACopyLost(String ascending, String basis) {
    List<String> labels = List.of(ascending.split("; ", -1));
    List<TrendRun> runs = new ArrayList<>();
    labels.forEach(label -> runs.add(0, run(label, 0, DAY_MS - runs.size(), Map.of())));

    RunOrder order = new RunOrder(runs, Optional.empty());

    assertThat(order.runs()).map(TrendRun::label).isEqualTo(labels);
    assertThat(order.description()).isEqualTo(basis);
    assertThat(order.warnings()).isEmpty();
  }

  @Test
  void aRunsOwnStartOverrulesItsName() {
    List<TrendRun> runs =
        List.of(
            run("2026-01-01", 2 * DAY_MS, 1, Map.of()),
            run("2026-01-02", DAY_MS, DAY_MS, Map.of()));

    assertThat(new RunOrder(runs, Optional.empty()).runs())
        .containsExactly(runs.get(1), runs.get(0));
  }

  @Test
  void modificationTimesCountOnlyIfTheyLookReal() {
    RunOrder real = new RunOrder(modifiedEvery(DAY_MS, "f3a9", "07bc", "c001"), Optional.empty());
    RunOrder copied = new RunOrder(modifiedEvery(3, "f3a9", "07bc", "c001"), Optional.empty());

    assertThat(real.runs()).map(TrendRun::label).containsExactly("f3a9", "07bc", "c001");
    assertThat(real.warnings()).isEmpty();
    assertThat(copied.warnings().toString()).contains("nothing tells when");
  }

  @Test
  void numberedNamesOverruleModificationTimesWithAWarning() {
    List<TrendRun> runs = modifiedEvery(DAY_MS, "run3", "run2", "run1");
    List<TrendRun> byNumber = new ArrayList<>(runs);
    Collections.reverse(byNumber);

    RunOrder order = new RunOrder(runs, Optional.empty());

    assertThat(order.runs()).isEqualTo(byNumber);
    assertThat(order.warnings().toString()).contains("another order");
    assertThat(new RunOrder(byNumber, Optional.of("modified")).runs()).isEqualTo(runs);
  }

  private static List<TrendRun> modifiedEvery(long gapMs, String... labels) {
    return IntStream.range(0, labels.length)
        .mapToObj(at -> run(labels[at], 0, DAY_MS + at * gapMs, Map.of()))
        .toList();
  }

  private static TrendRun run(
      String label, long startedMs, long modifiedMs, Map<String, String> keys) {
    return new TrendRun(
        label,
        label,
        new TrendRun.Times(startedMs, 0, modifiedMs),
        keys,
        keys,
        new TrendRun.Values(new int[0], new double[0], 0));
  }
}
