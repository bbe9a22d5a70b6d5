package io.rankgrove.model.internal.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.heap.HeapJob;
import io.rankgrove.model.internal.history.Coverage;
import io.rankgrove.model.internal.history.HistoryExtent;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each rank's loads and paths in a stretch of time. */
class RanksOverTimeTest {
  private static final long START = Instant.parse("2026-03-01T00:00:00Z").getEpochSecond();
  private static final long NS = 1_000_000_000;

  private final HeapJob job =
      HeapJob.asServedAt("job", Limits.DEFAULT, START * 1_000, Duration.ofDays(1));
  private long sequence;

  @Test
  void aStretchHasOnlyWhatEachRankAndThreadDidThen() {
    for (int second = 0; second < 60; second++) {
      send(second, 1, Fragments.of(Fragments.TIME, "main/solve=1"));
      send(
          second,
          1,
          Fragments.of(Fragments.TIME, second < 40 ? "main/solve=1" : "main/io=1").rank(1));
      send(second, 1, Fragments.of(Fragments.TIME, "load=2").rank(1).thread(3));
    }

    JobStretch last = new JobStretch(job, Stretch.last(Duration.ofSeconds(18)));

    assertThat(times(last, Scope.ALL.withRank(0))).containsExactly("main/solve=20");
    assertThat(times(last, Scope.ALL.withRank(1).withThread(0))).containsExactly("main/io=20");
    assertThat(times(last, Scope.ALL.withRank(1).withThread(3))).containsExactly("load=40");
    assertThat(last.coverage()).isEqualTo(new Coverage(seconds(40, 60), 5_000));
  }

  @Test
  void loadsAreTheSecondsOfTheMainThreadAndTellHowFarEachRankIsMerged() {
    Metric millis = Metric.inclusive("time", "ms");
    send(0, 10, Fragments.of(millis, "main=10000", "main/MPI_Barrier=4000"));
    send(0, 10, Fragments.of(millis, "helper=10000").thread(1));
    send(0, 4, Fragments.of(Fragments.TIME, "main=1", "main/MPI_Recv=3").rank(1));

    RankLoads loads = RankLoads.of(job, Stretch.WHOLE);

    assertThat(loads.windows()).containsExactly(seconds(0, 5), seconds(5, 10));
    assertThat(loads.ranks().get(0).work()).containsExactly(3, 3);
    assertThat(loads.ranks().get(0).waiting()).containsExactly(2, 2);
    assertThat(loads.ranks().get(1).work()).containsExactly(1, Double.NaN);
    assertThat(loads.ranks().get(1).waiting()).containsExactly(3, Double.NaN);
    assertThat(loads.ranks())
        .extracting(RankLoads.Rank::mergedUntilMs)
        .containsExactly((START + 10) * 1_000, (START + 4) * 1_000);
  }

  @Test
  void theLoadsOfAStretchEndWithIt() {
    send(0, 60, Fragments.of(Fragments.TIME, "main=60"));
    JobData early = new JobStretch(job, Stretch.of(seconds(10, 30)));

    assertThat(RankLoads.of(early, Stretch.WHOLE).windows()).hasSize(4).startsWith(seconds(10, 15));
    assertThat(RankLoads.of(early, Stretch.last(Duration.ofSeconds(5))).windows())
        .containsExactly(seconds(25, 30));
  }

  @Test
  void onlyTheWallTimeIsKeptForEachRankAndAskingForMoreSaysSo() {
    Fragment.Builder delta = Fragments.of(Fragments.TIME, "main=1");
    send(
        0,
        5,
        delta.columns(
            MetricColumn.of(Metric.exclusive("cpu", "sec"), 2),
            MetricColumn.of(Metric.exclusive("time (inc)", "B"), 3),
            MetricColumn.of(Fragments.TIME, 5).with(Field.LAPS, 7)));

    GraphFrame frame = frame(new JobStretch(job, Stretch.WHOLE), Scope.ALL);

    assertThat(Fragments.entries(frame, "time")).containsExactly("main=5");
    assertThat(Fragments.entries(frame, "laps.time")).containsExactly("main=7");
    assertThatThrownBy(() -> frame.column("cpu")).hasMessageContaining("only wall-clock time");
  }

  @Test
  void aJobThatTurnsLargeHasFewerWindowsOfPathsAndLosesNoTime() {
    Fragment.Builder small = Fragments.of(Fragments.TIME, "main=1").rankCount(30_000);
    send(0, 3_570, small.columns(MetricColumn.of(Fragments.TIME, 3_570).with(Field.LAPS, 9)));
    send(3_570, 30, Fragments.of(Fragments.TIME, "main=20", "main/io=10").rankCount(30_000));
    JobStretch last = new JobStretch(job, Stretch.last(Duration.ofMinutes(10)));

    GraphFrame frame = frame(last, Scope.ALL);

    assertThat(frame.column("time").get(0)).isCloseTo(590, within(1e-9));
    assertThat(last.coverage()).isEqualTo(new Coverage(seconds(3_000, 3_600), 30_000));
    assertThat(frame.resolveColumn("laps.time")).as("laps of only a part").isEmpty();
    assertThat(RankLoads.of(job, Stretch.last(Duration.ofSeconds(10))).windows()).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({"0, 5000", "127, 30000", "1000, 5000"})
  void manyThreadsMakeAJobLargeButAWorkersHighNumberDoesNot(int thread, long resolutionMs) {
    send(0, 60, Fragments.tree(100, node -> 0).rankCount(8).thread(thread));
    JobStretch whole = new JobStretch(job, Stretch.WHOLE);

    whole.open(Scope.ALL).close();

    assertThat(whole.coverage().resolutionMs()).isEqualTo(resolutionMs);
  }

  @Test
  void aRankThatSentNothingInTheStretchIsNamed() {
    send(0, 10, Fragments.of(Fragments.TIME, "main=10").rank(1));
    send(0, 40, Fragments.of(Fragments.TIME, "main=40"));

    assertThat(
            frame(new JobStretch(job, Stretch.last(Duration.ofSeconds(10))), Scope.ALL)
                .run()
                .warnings())
        .contains("this stretch has no data from rank 1");
  }

  @Test
  void aJobOfVeryManyRanksGivesItsNewestLoadsAndSaysSo() {
    send(0, 86_400, Fragments.of(Fragments.TIME, "main=86400"));
    for (int rank = 1; rank < 25_000; rank++) {
      job.add(Fragment.builder("job", "source", 0).rank(rank).build(), START * 1_000);
    }

    RankLoads loads = RankLoads.read(job, Stretch.WHOLE).orElseThrow();

    assertThat(loads.windows()).hasSize(160).endsWith(seconds(86_395, 86_400));
    assertThat(loads.status().warnings()).anyMatch(text -> text.contains("newest 160 windows"));
  }

  @Test
  void theWindowsOfPathsStayWithinTheBoundsThatTheManualGives() {
    for (long ms = 0; ms < Duration.ofDays(3).toMillis(); ms += 295_000) {
      long newestMs = Duration.ofDays(30).toMillis() + ms;
      for (boolean large : List.of(false, true)) {
        HistoryExtent threeDays =
            new HistoryExtent(
                newestMs - Duration.ofDays(3).toMillis(), newestMs, false, 0, large ? 1 : 0);
        assertThat(threeDays.windows(HistoryTable.PATHS, Interval.ALWAYS).size())
            .isLessThan(large ? 80 : 300);
        assertThat(threeDays.windowAt(HistoryTable.PATHS, newestMs - 600_000).lengthMs())
            .isEqualTo(30_000);
      }
    }
  }

  @Test
  void aJobWithoutWallTimeOrWithoutHistoryHasNoLoads() {
    assertThat(RankLoads.read(Fragments.merge(List.of()).data(), Stretch.WHOLE)).isEmpty();
    send(0, 5, Fragments.of(Metric.exclusive("sent", "bytes"), "main=1"));

    assertThat(RankLoads.read(job, Stretch.WHOLE)).isEmpty();
    assertThatThrownBy(() -> RankLoads.of(job, Stretch.WHOLE))
        .hasMessageContaining("no wall-clock time");
  }

  private void send(long second, long length, Fragment.Builder delta) {
    long end = START + second + length;
    job.add(delta.sequence(sequence++).span((START + second) * NS, end * NS).build(), end * 1_000);
  }

  private static Interval seconds(long from, long to) {
    return new Interval((START + from) * 1_000, (START + to) * 1_000);
  }

  private static List<String> times(JobData data, Scope scope) {
    return Fragments.entries(frame(data, scope), "time");
  }

  private static GraphFrame frame(JobData data, Scope scope) {
    return FrameAssembler.assemble(data, scope, Limits.DEFAULT);
  }
}
