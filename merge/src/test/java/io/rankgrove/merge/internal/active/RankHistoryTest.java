package io.rankgrove.merge.internal.active;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.merge.internal.store.StoreKeys;
import io.rankgrove.merge.internal.store.TaskStore;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.Limits;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.heap.HeapJob;
import io.rankgrove.model.internal.history.HistoryQuery;
import io.rankgrove.model.internal.history.HistoryTable;
import io.rankgrove.model.internal.history.Interval;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.JobStretch;
import io.rankgrove.model.internal.read.RankLoads;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The history of single ranks in the store, set against the same job on the heap. */
class RankHistoryTest {
  private static final long AMPLE = 1L << 30;

  /** With room for the dictionary and the ledgers, and for the sums of only some threads. */
  private static final long TIGHT = 80_000;

  private static final long NS_PER_MS = 1_000_000;
  private static final int NODES = 40;
  private static final Shape SHAPE = Fragments.tree(NODES, node -> node / 3 - 1).build().shape();

  private final SimulatedTask task = new SimulatedTask(AMPLE);

  /** With 2,000 ranks declared, the job turns large at its first delta of more than 25 values. */
  @ParameterizedTest
  @CsvSource({"1, 4", "2, 4", "3, 2000", "4, 2000"})
  void everyWindowIsKeptOnceWhileTheyAreJoinedAndTheMergerCrashes(int seed, int rankCount) {
    SplittableRandom random = new SplittableRandom(seed);
    HeapJob expected = HeapJob.asServedAt("job", Limits.DEFAULT, 0, Duration.ofDays(1));
    for (int step = 0; step < 500; step++) {
      int choice = random.nextInt(100);
      if (choice < 70) {
        task.nowMs += random.nextInt(random.nextInt(40) == 0 ? 2_000_000 : 9_000);
        long endMs = task.nowMs - (random.nextInt(10) == 0 ? random.nextInt(900_000) : 0);
        double share = step < 200 ? 0.2 : random.nextDouble();
        double[] values = random.doubles(NODES).map(x -> x < share ? x : Double.NaN).toArray();
        Fragment delta =
            Fragment.builder("job", "source", step)
                .rank(random.nextInt(4))
                .rankCount(rankCount)
                .thread(random.nextInt(2))
                .span((endMs - random.nextInt(12_000)) * NS_PER_MS, endMs * NS_PER_MS)
                .shape(SHAPE)
                .columns(withStatistics(values))
                .build();
        task.send(delta);
        expected.add(delta, task.nowMs);
      } else if (choice < 82) {
        task.commit();
      } else if (choice < 88) {
        task.crash(random.nextBoolean() ? AMPLE : TIGHT, "log");
      } else if (choice < 97) {
        task.replay(random.nextInt(8));
      } else {
        task.maintain();
      }
    }
    task.catchUp();

    assertThat(task.status("job").counters().rejected()).isZero();
    assertThat(task.replayed).isPositive();
    assertAlike(SampleJob.data(task.writer, "job"), expected);
  }

  @Test
  void theStoreHasOneEntryForEachThreadAndWindowHoweverLongTheJobRuns() {
    TaskStore store = SampleJob.emptyStore();
    JobWriter writer = SampleJob.writer(store, true);
    long endMs = SimulatedTask.START_MS;
    for (int step = 0; step < 3_000; step++) {
      endMs += 60_000;
      Fragment.Builder delta =
          Fragments.of(Fragments.TIME, "main=1", "main/solve=59").rankCount(30_000).sequence(step);
      writer.merge(
          delta.span((endMs - 60_000) * NS_PER_MS, endMs * NS_PER_MS).build(), step, endMs);
    }
    SampleJob.stop(writer);

    List<Bytes> entries = new ArrayList<>();
    store.forEach(new StoreKeys("job").all(StoreKeys.Kind.PATHS), (key, value) -> entries.add(key));
    assertThat(entries).hasSizeBetween(20, 80);
    JobData job = SampleJob.data(SampleJob.writer(store, true), "job");
    assertThat(times(job, Stretch.WHOLE, Scope.ALL))
        .containsExactly(new double[] {3_000, 59 * 3_000}, within(1e-6));
  }

  @Test
  void aJoinMovesOneThreadAtATimeAndReadersMissNothingMeanwhile() {
    TaskStore store = SampleJob.emptyStore();
    JobWriter writer = SampleJob.writer(store, true);
    writer.stopWritingBehind();
    int ranks = 50;
    int offset = 0;
    int mostRemoved = 0;
    int removed = 0;
    Set<Bytes> before = Set.of();
    for (int round = 0; round < 32; round++) {
      long endMs = SimulatedTask.START_MS + (round + 1) * 30_000L;
      for (int rank = 0; rank < ranks; rank++) {
        Fragment.Builder delta = Fragments.of(Fragments.TIME, "main=1", "main/solve=29");
        delta.rank(rank).rankCount(30_000).sequence(round);
        writer.merge(
            delta.span((endMs - 30_000) * NS_PER_MS, endMs * NS_PER_MS).build(), offset++, endMs);
        Set<Bytes> now = new HashSet<>();
        store.forEach(new StoreKeys("job").all(StoreKeys.Kind.PATHS), (key, value) -> now.add(key));
        int gone = (int) before.stream().filter(key -> !now.contains(key)).count();
        mostRemoved = Math.max(mostRemoved, gone);
        removed += gone;
        before = now;
        if (gone > 0 && rank % 10 == 0) {
          JobData job = SampleJob.data(writer, "job");
          assertThat(Arrays.stream(times(job, Stretch.WHOLE, Scope.ALL)).sum())
              .isCloseTo(30.0 * offset, within(1e-6));
        }
      }
    }

    assertThat(removed).isGreaterThanOrEqualTo(ranks);
    assertThat(mostRemoved).as("one thread's windows").isLessThanOrEqualTo(9);
  }

  @Test
  void aRankWithVeryManyNumbersIsReadInPortionsAndStillComesOnce() {
    Fragment.Builder delta = Fragments.tree(30_000, node -> 0).rankCount(2);
    for (int step = 0; step < 20; step++) {
      task.nowMs += 30_000;
      delta.sequence(step).span((task.nowMs - 30_000) * NS_PER_MS, task.nowMs * NS_PER_MS);
      task.send(delta.build());
      task.maintain();
    }
    JobData job = SampleJob.data(task.writer, "job");
    List<Integer> portions = new ArrayList<>();
    try (JobSnapshot stored = job.history(new HistoryQuery(HistoryTable.PATHS, Interval.ALWAYS))) {
      stored.parts().get(0).forEachRank(portion -> portions.add(portion.rank()));
    }

    assertThat(portions).containsExactly(0, 0);
    assertThat(times(job, Stretch.WHOLE, Scope.ALL)).hasSize(30_000).containsOnly(20);
  }

  private static MetricColumn withStatistics(double[] values) {
    MetricColumn column = MetricColumn.of(Fragments.TIME, values);
    for (Field field : Field.STATISTICS) {
      column = column.with(field, values);
    }
    return column;
  }

  private static void assertAlike(JobData job, JobData expected) {
    RankLoads loads = RankLoads.of(job, Stretch.WHOLE);
    RankLoads expectedLoads = RankLoads.of(expected, Stretch.WHOLE);
    assertThat(loads.windows()).isEqualTo(expectedLoads.windows());
    assertThat(loads.ranks()).hasSameSizeAs(expectedLoads.ranks());
    for (int i = 0; i < loads.ranks().size(); i++) {
      assertThat(withZeros(loads.ranks().get(i).work()))
          .containsExactly(withZeros(expectedLoads.ranks().get(i).work()), within(1e-9));
    }
    for (Interval window : loads.windows()) {
      Stretch stretch = Stretch.of(window);
      assertThat(times(job, stretch, Scope.ALL))
          .as("paths in %s", window)
          .containsExactly(times(expected, stretch, Scope.ALL), within(1e-9));
    }
    Scope oneRank = Scope.ALL.withRank(2);
    assertThat(times(job, Stretch.WHOLE, oneRank))
        .containsExactly(
            times(FrameAssembler.assemble(job, oneRank, Limits.DEFAULT)), within(1e-9));
  }

  private static double[] withZeros(double[] numbers) {
    return Arrays.stream(numbers).map(x -> Double.isNaN(x) ? 0 : x).toArray();
  }

  private static double[] times(JobData job, Stretch stretch, Scope scope) {
    return times(FrameAssembler.assemble(new JobStretch(job, stretch), scope, Limits.DEFAULT));
  }

  private static double[] times(GraphFrame frame) {
    return withZeros(
        IntStream.range(0, frame.rows().size())
            .mapToDouble(row -> frame.column("time").get(row))
            .toArray());
  }
}
