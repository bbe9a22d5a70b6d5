package io.rankgrove.merge.internal.active;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.merge.internal.store.JobSource;
import io.rankgrove.merge.internal.store.OpenJobPart;
import io.rankgrove.merge.internal.store.StoreKeys;
import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Combine;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Metric;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.assemble.PathHistory;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.history.Stretch.Moment;
import io.rankgrove.model.internal.merge.JobProgress;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobHistory;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A job over two partitions, with even ranks in one and odd ranks in the other. */
class HistoryTest {
  private static final long START = Instant.parse("2026-03-01T00:00:00Z").getEpochSecond();
  private static final long DAY = 86_400;
  private static final long NS = 1_000_000_000;

  private final List<TaskStore> stores = List.of(SampleJob.emptyStore(), SampleJob.emptyStore());
  private long offset;

  private final JobData job =
      new JobData() {
        @Override
        public JobSnapshot open(Scope scope) {
          return snapshot(reader -> reader.open("job", scope));
        }

        @Override
        public JobSnapshot history(HistoryQuery query) {
          return snapshot(reader -> reader.history("job", query));
        }
      };

  @Test
  void theLastStretchHoldsOnlyWhatRanThen() {
    for (int second = 0; second < 60; second++) {
      for (int rank = 0; rank < 2; rank++) {
        send(during(second, second + 1, second < 40 ? "main/setup=1" : "main/solve=1").rank(rank));
      }
    }

    GraphFrame frame = frame(Stretch.last(Duration.ofSeconds(10)));

    assertThat(Fragments.entries(frame, "time")).containsExactly("main/solve=20");
    assertThat(frame.run().metadata())
        .containsEntry("history_since", "2026-03-01T00:00:50Z")
        .containsEntry("history_until", "2026-03-01T00:01:00Z")
        .containsEntry("history_resolution_ms", "5000");
  }

  @Test
  void aLongDeltaIsSpreadOverItsWindowsWithWholeLapsAndItsMaximumInEach() {
    Metric peak = new Metric("peak", "MB", 1, false, false, Combine.MAX, false);
    send(
        during(0, 20, "main=1")
            .columns(
                MetricColumn.of(Fragments.TIME, new double[] {20})
                    .with(Field.LAPS, new double[] {3}),
                MetricColumn.of(peak, new double[] {7})));

    assertThat(values("time")).containsExactly(5.0, 5.0, 5.0, 5.0);
    assertThat(values("laps.time")).containsExactly(1.0, 1.0, 0.0, 1.0);
    assertThat(values("peak")).containsExactly(7.0, 7.0, 7.0, 7.0);
  }

  @Test
  void windowsWidenWithAgeAndTheirNumberStaysBounded() {
    for (long second = 0; second < 5 * DAY; second += 600) {
      send(during(second, second + 600, "main=600"));
    }

    List<PathHistory.Point> points = pathHistory("time").points();

    assertThat(points.stream().map(point -> point.window().lengthMs() / 1000).distinct())
        .containsExactly(DAY, 3_600L, 300L, 30L, 5L);
    assertThat(points)
        .hasSizeLessThan(260)
        .allSatisfy(
            point ->
                assertThat(point.value()).isCloseTo(point.window().lengthMs() / 1e3, within(1e-6)));
    List<Bytes> blocks = new ArrayList<>();
    stores
        .get(0)
        .forEach(new StoreKeys("job").all(StoreKeys.Kind.WINDOW), (key, value) -> blocks.add(key));
    assertThat(blocks).hasSameSizeAs(points);
  }

  @Test
  void aPartitionThatLagsIsReadAtTheResolutionOfTheWholeJob() {
    send(during(0, 10, "main=10").rank(1));
    send(during(0, 3_600, "main=3600"));

    GraphFrame frame =
        frame(
            new Stretch(
                Moment.afterStart(Duration.ofSeconds(20)),
                Moment.afterStart(Duration.ofSeconds(25))));

    assertThat(frame.column("time").get(0)).isCloseTo(310, within(1e-9));
    assertThat(frame.run().metadata()).containsEntry("history_resolution_ms", "300000");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void windowsAddUpToTheTotalWhateverTheOrderTheRepeatsAndTheClocks(int seed) {
    Random random = new Random(seed);
    List<Fragment> fragments = new ArrayList<>();
    for (int i = 0; i < 200; i++) {
      long start = (long) Math.pow(10, 6 * random.nextDouble());
      Fragment.Builder fragment =
          during(
                  start,
                  start + random.nextInt(1 + random.nextInt(2_000)),
                  "main=" + random.nextInt(99),
                  "main/" + "abc".charAt(random.nextInt(3)) + "=" + random.nextDouble())
              .rank(random.nextInt(4))
              .thread(random.nextInt(2))
              .sequence(i);
      if (random.nextInt(10) == 0) {
        long endNs =
            List.of(0L, 1L, 20 * NS, Long.MAX_VALUE, (START + 900 * DAY) * NS)
                .get(random.nextInt(5));
        fragment.span(random.nextBoolean() ? 0 : endNs / 2, endNs);
      }
      fragments.addAll(Collections.nCopies(1 + random.nextInt(2), fragment.build()));
    }
    Collections.shuffle(fragments, random);
    fragments.forEach(fragment -> merge(fragment, START + 20 * DAY));

    GraphFrame total = Fragments.merge(fragments).frame(Scope.ALL.collapsed(Collapse.ALL));

    for (GraphFrame stored :
        List.of(
            frame(Stretch.WHOLE),
            FrameAssembler.assemble(job, Scope.ALL.collapsed(Collapse.ALL), Limits.DEFAULT))) {
      assertThat(stored.rows().size()).isEqualTo(4);
      for (String column : List.of("time", "time (inc)")) {
        for (int row = 0; row < 4; row++) {
          assertThat(stored.column(column).get(row))
              .isCloseTo(total.column(column).get(row), within(1e-8));
        }
      }
    }
    assertThat(
            values("time").stream()
                .filter(value -> !value.isNaN())
                .mapToDouble(value -> value)
                .sum())
        .isCloseTo(total.column("time").get(0), within(1e-8));
  }

  @Test
  void aLargeDeltaOverDaysIsLeftOutRatherThanStoredForEachWindow() {
    send(during(0, 5, "main=5"));
    send(Fragments.tree(30_000, node -> 0).span(START * NS, (START + 4 * DAY) * NS).rank(2));

    assertThat(Fragments.entries(frame(Stretch.WHOLE), "time")).containsExactly("main=5");
    assertThat(frame(Stretch.WHOLE).run().warnings())
        .singleElement()
        .asString()
        .contains("left out");
  }

  @Test
  void aClockThatIsAheadDoesNotAgeTheOthersData() {
    send(during(0, 5, "main=5"));
    merge(during(DAY, DAY + 5, "main=2").rank(1).build(), START + 10);

    assertThat(values("time")).containsExactly(5.0, 2.0);
  }

  @Test
  void aWorkersTimeIsNotTakenFromTheThreadThatStartedIt() {
    send(Fragments.of(Fragments.INCLUSIVE_TIME, "main=5").span(START * NS, (START + 5) * NS));
    send(
        Fragments.of(Fragments.INCLUSIVE_TIME, "main/work=4")
            .thread(1)
            .span(START * NS, (START + 5) * NS));

    assertThat(Fragments.entries(frame(Stretch.WHOLE), "time"))
        .containsExactly("main=5", "main/work=4");
  }

  @Test
  void cumulativeNumbersAreLeftOutAndTheAnswerSaysSo() {
    send(during(0, 5, "main=100").rank(1).cumulative(true));
    assertThatThrownBy(() -> frame(Stretch.WHOLE))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("has no history");

    send(during(0, 5, "main=5"));

    assertThat(Fragments.entries(frame(Stretch.WHOLE), "time")).containsExactly("main=5");
    assertThat(frame(Stretch.WHOLE).run().warnings())
        .singleElement()
        .asString()
        .contains("left out");
  }

  @Test
  void whatAnInstanceWithoutHistoryMergedIsLeftOutAndTheAnswerSaysSo() {
    send(during(0, 5, "main=5"));
    merge(during(0, 5, "main=100").rank(1).build(), START + 6, false);

    assertThat(Fragments.entries(frame(Stretch.WHOLE), "time")).containsExactly("main=5");
    assertThat(frame(Stretch.WHOLE).run().warnings())
        .singleElement()
        .asString()
        .contains("history turned off");
  }

  @Test
  void aStretchOutsideTheJobIsRefusedWithTheTimeThatItHas() {
    send(during(0, 5, "main=5"));

    assertThatThrownBy(
            () -> frame(new Stretch(Moment.afterStart(Duration.ofHours(1)), Stretch.WHOLE.until())))
        .hasMessageContaining("runs from 2026-03-01T00:00:00Z to 2026-03-01T00:00:05Z");
  }

  private Fragment.Builder during(long fromSecond, long toSecond, String... entries) {
    return Fragments.of(Fragments.TIME, entries)
        .sequence(offset)
        .span((START + fromSecond) * NS, (START + toSecond) * NS);
  }

  private void send(Fragment.Builder builder) {
    Fragment fragment = builder.source("source" + offset).sequence(0).build();
    merge(fragment, fragment.endNs() / NS + 1);
  }

  private void merge(Fragment fragment, long arrivalSecond) {
    merge(fragment, arrivalSecond, true);
  }

  /** A new writer each time, so that nothing can depend on what the heap held. */
  private void merge(Fragment fragment, long arrivalSecond, boolean keepsHistory) {
    JobWriter writer = SampleJob.writer(stores.get(fragment.rank() % 2), keepsHistory);
    writer.merge(fragment, offset++, arrivalSecond * 1_000);
    SampleJob.stop(writer);
  }

  private GraphFrame frame(Stretch stretch) {
    return FrameAssembler.assemble(
        new JobHistory(job, stretch), Scope.ALL.collapsed(Collapse.ALL), Limits.DEFAULT);
  }

  private PathHistory pathHistory(String metric) {
    return PathHistory.of(new JobHistory(job, Stretch.WHOLE), "main", metric);
  }

  private List<Double> values(String metric) {
    return pathHistory(metric).points().stream().map(PathHistory.Point::value).toList();
  }

  private JobSnapshot snapshot(Function<JobSource, Optional<OpenJobPart>> opening) {
    List<OpenJobPart> parts =
        stores.stream()
            .flatMap(store -> opening.apply(SampleJob.writer(store, true).reader()).stream())
            .toList();
    JobProgress progress =
        parts.stream().map(OpenJobPart::progress).reduce(JobProgress.NONE, JobProgress::plus);
    return new JobSnapshot(progress.status("job", 0, Duration.ofDays(1)), true, List.copyOf(parts));
  }
}
