package io.rankgrove.views.format;

import static io.rankgrove.views.frame.Shows.graph;
import static io.rankgrove.views.frame.Shows.json;
import static io.rankgrove.views.frame.Shows.show;
import static io.rankgrove.views.frame.Shows.thread;
import static io.rankgrove.views.frame.Shows.times;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Metric;
import io.rankgrove.model.Shape;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.testing.Fragments;
import io.rankgrove.views.text.ColorScale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TreeFormatTest {
  private static final JobData APP =
      times("main=1", "main/io=0.5", "main/solve=2", "main/solve/kernel=40");

  @Test
  void showsTheDefaultMetricInclusiveThenExclusiveUnderItsUnits() {
    assertThat(show(APP))
        .isEqualTo(
            """
            # time (inc) [sec], time [sec]
            43.500 1.000 main
            ├─ 0.500 0.500 io
            └─ 42.000 2.000 solve
               └─ 40.000 40.000 kernel
            """);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      precision=0                 | total over 2 ranks and their threads | 15
      reduce=max                  | max over 2 ranks and their threads   | 8
      rank=1                      | rank 1, total over 2 threads         | 12
      thread=1                    | thread 1, total over 2 ranks         | 10
      collapse=threads reduce=min | total over threads, min over 2 ranks | 3
      rank=0 thread=1             | rank 0, thread 1                     | 2
      """)
  void saysWhichLocationsANumberStandsFor(String steps, String caption, String value) {
    JobData job =
        Fragments.merge(
                thread(0, 0, "f=1"), thread(0, 1, "f=2"), thread(1, 0, "f=4"), thread(1, 1, "f=8"))
            .data();

    assertThat(show(job, (steps + " metric=time precision=0").split(" ", -1)))
        .isEqualTo("# time [sec]: " + caption + "\n" + value + " f\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      nanoseconds | 610000000 | 1234.56 | 610ms       | 1.235us
      usec        | 2585555.7 | -999.99 | 2.586s      | -1ms
      sec         | 0.0042    | 0       | 4.2ms       | 0
      sec         | 86400.4   | 2e-10   | 86,400s     | 0.2ns
      bytes       | 3221225472| 300     | 3GiB        | 300B
      ''          | 610000000 | 0.5     | 610,000,000 | 0.5
      samples     | 9999      | 0.001   | 9999.000    | 0.001
      """)
  void givesNumbersThatWouldBeHardToReadAUnitEach(
      String unit, String first, String second, String firstShown, String secondShown) {
    JobData job =
        Fragments.merge(Fragments.of(Metric.exclusive("m", unit), "a=" + first, "b=" + second))
            .data();

    assertThat(show(job, "metric=m")).endsWith(firstShown + " a\n" + secondShown + " b\n");
  }

  @Test
  void givesPlainNumbersIfAPrecisionIsGiven() {
    assertThat(show(times("a=12345"), "metric=time", "precision=1")).endsWith("\n12345.0 a\n");
  }

  @Test
  void canListTheHeaviestCalleeFirst() {
    JobData job = times("a=1", "b=1", "b/x=2", "b/y=1", "b/y/z=4", "c=-3");

    assertThat(show(job, "heaviest-first=", "no-header=", "precision=0"))
        .isEqualTo("8 1 b\n├─ 5 1 y\n│  └─ 4 4 z\n└─ 2 2 x\n-3 -3 c\n1 1 a\n");
  }

  @Test
  void addsUpTheThreadsOfAThreadScopedMetric() {
    Metric cpu = new Metric("cpu", "sec", 1, false, true, Combine.SUM, false);
    JobData job =
        Fragments.merge(Fragments.of(cpu, "f=1"), Fragments.of(cpu, "f=2").thread(1)).data();

    assertThat(show(job, "metric=cpu")).isEqualTo("# cpu [sec]: total over 2 threads\n3.000 f\n");
  }

  @Test
  void givesALiveJobsStateAndWarnings() {
    JobData stored = Fragments.merge(thread(0, 0, "f=1").rankCount(3)).data();
    JobData live =
        scope -> new JobSnapshot(stored.open(scope).status(), true, stored.open(scope).parts());
    JsonNode json = json(show(live, "format=json"));

    assertThat(show(live))
        .contains(
            ": running, 1 of 3 ranks, updated 0 s ago\n", "# warning: no data from ranks 1-2\n");
    assertThat(json.path("state").asText()).isEqualTo("running");
    assertThat(json.path("missingRanks")).hasToString("[1,2]");
    assertThat(json.path("warnings")).hasToString("[\"no data from ranks 1-2\"]");
  }

  @Test
  void aJobWithoutDataSaysSo() {
    assertThat(show(times())).isEqualTo("# no measurements\n");
  }

  @Test
  void depthCountsLevels() {
    assertThat(show(APP, "depth=2", "metric=time", "precision=1", "no-header"))
        .isEqualTo("1.0 main\n├─ 0.5 io\n└─ 2.0 solve\n");
  }

  @Test
  void aFilterWithoutSquashLeavesNodesWithoutNumbers() {
    assertThat(show(APP, "where=time > 1", "no-squash", "metric=time", "precision=0", "no-header"))
        .isEqualTo("- main\n├─ - io\n└─ 2 solve\n   └─ 40 kernel\n");
  }

  @Test
  void aThresholdKeepsTheWayToCostlyNodes() {
    assertThat(show(APP, "threshold=10%", "metric=time", "precision=0", "no-header"))
        .isEqualTo("1 main\n└─ 2 solve\n   └─ 40 kernel\n");
  }

  @Test
  void shortensLongNamesBetweenCharacters() {
    String name = "😀".repeat(40);

    assertThat(show(times(name + "=1")))
        .endsWith(" " + "😀".repeat(18) + "..." + "😀".repeat(18) + "\n");
    assertThat(show(times(name + "=1"), "expand-names")).endsWith(" " + name + "\n");
  }

  @Test
  void labelsCannotSteerATerminal() {
    assertThat(show(times("a\u001b[2J\nb=1"), "no-header")).isEqualTo("1.000 1.000 a?[2J?b\n");
  }

  @Test
  void anyColumnCanBeTheNameTheContextOrTheAnnotation() {
    Shape.Builder shape = Shape.builder();
    shape.add(Shape.ROOT, "f", Map.of("file", "f.c"), Map.of("module", "libf"));
    JobData job = Fragments.merge(thread(0, 0, "f=2").shape(shape.build())).data();

    assertThat(show(job, "no-header", "metric=time")).isEqualTo("2.000 f f.c\n");
    assertThat(
            show(
                job,
                "no-header",
                "metric=time",
                "name-column=module",
                "context-column=time",
                "annotation-column=file"))
        .isEqualTo("2.000 [f.c] libf 2\n");
    assertThatThrownBy(() -> show(job, "context-column=line"))
        .hasMessageContainingAll("'line'", "module");
  }

  @Test
  void aSharedNodeOpensOnceAndACycleEnds() {
    JobData job = graph("a=1", "b=2", "c=3", "d=4", "a>b", "a>c", "b>c", "c>d", "d>a");

    assertThat(show(job, "no-header", "precision=0"))
        .isEqualTo(
            """
            1 a
            ├─ 2 b
            │  └─ 3 c
            │     └─ 4 d
            │        └─ 1 a (see above)
            └─ 3 c (see above)
            """);
  }

  @Test
  void marksOneSidedNodes() {
    assertThat(
            show(
                times("both=3", "old=1"),
                name -> times("both=1", "new=5"),
                "minus=x",
                "metric=time",
                "no-header"))
        .isEqualTo("2.000 both\n-5.000 new ▶ \n1.000 old ◀ \n");
  }

  @Test
  void coloursValuesOnAChosenScaleWithALegend() {
    JobData job = times("high=6", "low=0");
    String red = ColorScale.HEAT.escapeCode(5);

    assertThat(show(job, "color=always"))
        .contains(red + "6.000", "Legend: time (inc) [sec]", "5.000 to 6.000");
    assertThat(show(job, "color=always", "invert-colors")).contains(red + "0.000");
    assertThat(show(job, "color=always", "color-scale=blues", "color-range=:36"))
        .contains(ColorScale.BLUES.escapeCode(1) + "6.000");
    assertThat(show(job, "color=auto")).doesNotContain("\u001b", "Legend");
  }
}
