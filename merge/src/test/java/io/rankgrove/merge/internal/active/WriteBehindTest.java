package io.rankgrove.merge.internal.active;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rankgrove.model.Counters;
import io.rankgrove.model.Field;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.InMemoryJob;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.Limits;
import io.rankgrove.model.MetricColumn;
import io.rankgrove.model.Outcome;
import io.rankgrove.model.Shape;
import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import io.rankgrove.model.internal.assemble.FrameAssembler;
import io.rankgrove.model.internal.assemble.MetricScan;
import io.rankgrove.model.internal.files.FileEffect;
import io.rankgrove.model.internal.files.FileMerger;
import io.rankgrove.model.internal.history.Stretch;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.read.JobHistory;
import io.rankgrove.model.internal.read.JobSnapshot;
import io.rankgrove.model.internal.read.JobStretch;
import io.rankgrove.model.internal.read.RankLoads;
import io.rankgrove.model.internal.read.ResolvedRank;
import io.rankgrove.model.internal.tree.CallTree;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.IndependentMerge;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sums on the heap, their checkpoints and the replay, under crashes and every budget. */
class WriteBehindTest {
  private static final long AMPLE = 1L << 30;
  private static final Scope COLLAPSED = Scope.ALL.withoutStatistics().collapsed(Collapse.ALL);
  private static final int NODES = 1_200;
  private static final Shape SHAPE =
      Fragments.tree(NODES, node -> (node + 7) / 8 - 1).build().shape();

  /** With room for all sums, for most and for few, and always for the dictionaries. */
  private static final long[] HEAPS = {AMPLE, 2_000_000, 1_400_000};

  private final SimulatedTask task = new SimulatedTask(AMPLE);
  private final SplittableRandom numbers = new SplittableRandom(1);
  private long sequence;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void nothingIsLostOrDoubledWhereverTheCrashesFall(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Map<String, List<Fragment>> sent = Map.of("a", new ArrayList<>(), "b", new ArrayList<>());
    for (int step = 0; step < 400; step++) {
      String job = random.nextBoolean() ? "a" : "b";
      List<Fragment> own = sent.get(job);
      int choice = random.nextInt(100);
      if (choice < 50) {
        double share = new double[] {0.003, 0.1, 1}[random.nextInt(3)];
        own.add(delta(job, random.nextInt(3), share).thread(random.nextInt(2)).build());
        assertThat(task.send(own.get(own.size() - 1))).isEqualTo(Outcome.APPLIED);
      } else if (choice < 55 && !own.isEmpty()) {
        assertThat(task.send(own.get(random.nextInt(own.size())))).isEqualTo(Outcome.REPEATED);
      } else if (choice == 55) {
        task.delete(job);
        own.clear();
      } else if (choice < 72) {
        task.commit();
      } else if (choice < 80) {
        task.crash(HEAPS[random.nextInt(HEAPS.length)], "log");
      } else if (choice < 90) {
        task.replay(random.nextInt(6));
      } else {
        task.nowMs += random.nextInt(8) == 0 ? 200_000 : random.nextInt(4_000);
        task.maintain();
      }
    }

    task.catchUp();
    assertThat(task.replayed).isPositive();
    sent.forEach(this::assertHolds);
  }

  @Test
  void aCheckpointComesOncePerSixteenFragmentsAndNotForAllRanksAtOnce() {
    for (int round = 0; round < 32; round++) {
      long before = task.checkpoints.sum();
      for (int rank = 0; rank < 32; rank++) {
        task.send(delta("a", rank, 0.01).build());
      }
      assertThat(task.checkpoints.sum() - before).isEqualTo(2);
    }
    task.commit();
    task.crash(AMPLE, "log");

    assertThat(task.writer.replay().offsets().length).isBetween(1, 32 * 16);
  }

  @Test
  void ledgersKnowTheirRepeatsWhileTheyShareAnEntryAndAfterTheyOutgrowIt() {
    List<Fragment> sent = new ArrayList<>();
    for (int rank = 0; rank < 12; rank++) {
      Map<String, String> notes = Map.of("note", "x".repeat(1_000));
      for (int sender : new int[] {rank, rank / 2}) {
        sent.add(delta("a", sender, 0.003).metadata(notes).build());
        assertThat(task.send(sent.get(sent.size() - 1))).isEqualTo(Outcome.APPLIED);
      }
      task.commit();
      task.crash(AMPLE, "log");
      task.catchUp();

      assertThat(sent).map(task::send).containsOnly(Outcome.REPEATED);
    }
    assertHolds("a", sent);
  }

  @Test
  void aQuietJobIsWrittenWithinAMinuteAndThenLeavesTheHeap() {
    List<Fragment> sent = List.of(delta("a", 0, 1).build(), delta("a", 1, 1).build());
    sent.forEach(task::send);
    assertThat(task.writer.firstPending()).isPresent();

    task.nowMs += 60_000;
    task.maintain();
    assertThat(task.writer.firstPending()).isEmpty();
    task.nowMs += 60_000;
    task.maintain();

    assertThat(task.memory.usedBytes()).isZero();
    assertHolds("a", sent);
  }

  @Test
  void aSnapshotStaysAsItWasWhileTheMergeGoesOn() {
    List<Fragment> sent = List.of(delta("a", 0, 1).build(), delta("a", 1, 0.1).build());
    sent.forEach(task::send);
    JobData job = SampleJob.data(task.writer, "a");
    JobSnapshot before = job.open(Scope.ALL);

    for (int round = 0; round < 40; round++) {
      task.send(delta("a", round % 3, 1).build());
    }

    IndependentMerge.of(sent)
        .assertMatches(FrameAssembler.assemble(scope -> before, Scope.ALL, Limits.DEFAULT));
  }

  @Test
  void numbersThatAReaderWantedStayAsTheyWereAfterTheSnapshotIsClosed() {
    task.send(Fragments.of(Fragments.TIME, "main=1").build());
    List<ResolvedRank> kept = new ArrayList<>();
    try (JobSnapshot snapshot = SampleJob.data(task.writer, "job").open(Scope.ALL)) {
      snapshot.forEachRank(CallTree.merged(), Fragments.TIME::equals, kept::add);
    }

    task.send(Fragments.of(Fragments.TIME, "main=2").sequence(1).build());

    assertThat(kept.get(0).threads().get(0).get(Fragments.TIME).values()).containsExactly(1);
  }

  @ParameterizedTest
  @CsvSource({"time, 4", "laps.time, 1"})
  void theColumnOfAScanStaysAsItWasOnEveryRank(String column, double expected) {
    Fragment.Builder delta =
        Fragments.of(Fragments.TIME, "main=4")
            .columns(
                List.of(
                    MetricColumn.of(Fragments.TIME, new double[] {4})
                        .with(Field.LAPS, new double[] {1})));
    IntStream.range(0, 2).forEach(rank -> task.send(delta.rank(rank).build()));
    List<double[]> kept = new ArrayList<>();
    new MetricScan(SampleJob.data(task.writer, "job"))
        .<Consumer<ResolvedRank>>read(
            column,
            false,
            subject ->
                rank -> kept.add(requireNonNull(subject.metric().chosen().ofRank(rank)).values()));

    IntStream.range(0, 2).forEach(rank -> task.send(delta.rank(rank).sequence(1).build()));

    assertThat(kept).map(values -> values[0]).containsExactly(expected, expected);
  }

  @Test
  void sumsStayWithinTheBudget() {
    task.crash(4_000_000, "log");
    List<Fragment> sent = new ArrayList<>();
    for (int i = 0; i < 120; i++) {
      sent.add(delta("a", i % 60, 1).build());
      task.send(sent.get(i));
      assertThat(task.memory.usedBytes()).isLessThan(1_600_000);
    }
    assertThat(Fragments.entries(collapsed(SampleJob.data(task.writer, "a")), "time"))
        .isEqualTo(Fragments.entries(Fragments.merge(sent).frame(COLLAPSED), "time"));
  }

  @Test
  void pathsThatCannotFitAreRefusedByNameAndOtherJobsGoOn() {
    task.crash(4_000_000, "log");
    Fragment small = Fragments.of(Fragments.TIME, "main=1").job("large").build();
    task.send(small);
    Fragment large = Fragments.tree(9_000, node -> 0).job("large").sequence(1).build();

    assertThatThrownBy(() -> task.writer.merge(large, 1, 0))
        .isInstanceOf(InvalidFragmentException.class)
        .hasMessageContainingAll("call paths", "do not fit", "-Xmx");
    assertThat(task.send(delta("other", 0, 1).build())).isEqualTo(Outcome.APPLIED);
    IndependentMerge.of(List.of(small)).assertMatches(SampleJob.frame(task.writer, "large"));
  }

  @Test
  void aLargeJobThatHasGoneQuietMakesRoomForTheNext() {
    task.crash(4_000_000, "log");
    assertThat(task.send(Fragments.tree(6_000, node -> 0).job("a").build())).isNotNull();
    task.nowMs += 3_000;

    assertThat(task.send(Fragments.tree(6_000, node -> 0).job("b").build())).isNotNull();
    assertThat(SampleJob.frame(task.writer, "a").graph().size()).isEqualTo(6_000);
  }

  @Test
  void aJobThatTookTheRoomMeanwhileCostsARunningOneNoData() {
    task.crash(4_000_000, "log");
    Fragment.Builder running = Fragments.tree(3_000, node -> 0).job("running");
    task.send(running.build());
    task.nowMs += 3_000;
    assertThat(task.send(Fragments.tree(7_800, node -> 0).job("hog").build())).isNotNull();

    assertThat(task.send(Fragments.tree(500, node -> 0).job("modest").build())).isNotNull();
    assertThat(task.send(running.sequence(1).build())).isEqualTo(Outcome.APPLIED);
  }

  @Test
  void whatOnlyASnapshotKeepsAliveCountsUntilItIsClosed() {
    task.send(Fragments.tree(NODES, node -> 0).build());
    long before = task.memory.usedBytes();

    try (JobSnapshot held = SampleJob.data(task.writer, "job").open(Scope.ALL)) {
      task.send(Fragments.tree(NODES, node -> 0).sequence(1).build());
      assertThat(held.status().counters().applied()).isEqualTo(1);
      assertThat(task.memory.usedBytes()).isGreaterThan(before + NODES * Double.BYTES);
    }
    assertThat(task.memory.usedBytes()).isLessThan(before + NODES * Double.BYTES);
  }

  @Test
  void aSendersNotesCannotOutgrowAStoredValue() {
    Fragment.Builder part = Fragments.of(Fragments.TIME, "main=1");
    String text = "x".repeat(240_000);
    for (int i = 0; i < 6; i++) {
      task.send(part.part(i, 40).metadata(Map.of("key" + i, text)).build());
    }

    assertThat(task.status("job").counters()).isEqualTo(new Counters(4, 0, 2));
  }

  @Test
  void aJobTooLargeForASmallerHeapIsStillListedAndCanBeDeleted() {
    task.send(Fragments.tree(15_000, node -> 0).cumulative(true).build());
    task.commit();
    task.crash(4_000_000, "log");

    assertThat(task.writer.reader().jobs("")).containsOnlyKeys("job");
    assertThatThrownBy(() -> SampleJob.frame(task.writer, "job")).hasMessageContaining("-Xmx");
    task.delete("job");
    assertThat(task.writer.reader().jobs("")).isEmpty();
  }

  @Test
  void aJobThatIsSetAsideKeepsItsDataSaysWhyAndStartsAfreshOnceDeleted() {
    List<Fragment> sent = List.of(delta("a", 0, 1).build());
    sent.forEach(task::send);
    task.writer.setAside("a", "it failed");
    task.commit();
    task.crash(AMPLE, "log");
    task.catchUp();

    assertThat(task.send(delta("a", 0, 1).build())).isNull();
    assertThat(task.status("a").warnings()).contains("it failed");
    IndependentMerge.of(sent).assertMatches(SampleJob.frame(task.writer, "a"));
    task.delete("a");
    assertThat(task.send(sent.get(0))).isEqualTo(Outcome.APPLIED);
    assertThat(task.status("a").warnings()).doesNotContain("it failed");
  }

  @Test
  void aRecordThatFailsHalfWayCanNeitherBeReadNorCommitted() {
    task.send(delta("a", 0, 1).build());
    Function<FileMerger, FileEffect> failing =
        files -> {
          throw new ArithmeticException();
        };

    assertThatThrownBy(() -> task.writer.revise("a", failing))
        .isInstanceOf(ArithmeticException.class);
    assertThatThrownBy(() -> task.status("a")).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(task::commit).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void onlyJobsThatWereBehindAreWarnedWhenTheirTopicIsGone() {
    task.send(delta("written", 0, 1).build());
    task.nowMs += 60_000;
    task.maintain();
    task.send(delta("behind", 0, 1).build());
    task.send(delta("behind", 1, 1).build());
    task.commit();

    task.crash(AMPLE, "another log");

    assertThat(task.writer.replay().offsets()).isEmpty();
    assertThat(task.status("behind").warnings()).anyMatch(text -> text.contains("gone from Kafka"));
    assertThat(task.status("written").warnings()).noneMatch(text -> text.contains("Kafka"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLedgerWithManyGapsIsWrittenPerCommitAndNotPerRecord(boolean cumulative) {
    Fragment.Builder fragment = Fragments.of(Fragments.TIME, "main=1").cumulative(cumulative);
    int records = 4_000;
    for (int i = 0; i < records; i++) {
      task.send(fragment.sequence(2L * i).part(0, cumulative ? 2 : 1).build());
    }
    task.commit();

    assertThat(task.status("job").counters().applied()).isEqualTo(records);
    assertThat(task.writtenBytes).isLessThan(100L * records);
  }

  private void assertHolds(String job, List<Fragment> sent) {
    if (sent.isEmpty()) {
      assertThat(task.writer.reader().progress(job)).isEmpty();
      return;
    }
    IndependentMerge.of(sent).assertMatches(SampleJob.frame(task.writer, job));
    assertThat(task.status(job).counters().applied()).isEqualTo(sent.size());
    assertThat(task.status(job).warnings()).noneMatch(text -> text.contains("Kafka"));

    JobData history = new JobHistory(SampleJob.data(task.writer, job), Stretch.WHOLE);
    assertThat(Fragments.entries(collapsed(history), "time"))
        .isEqualTo(Fragments.entries(Fragments.merge(sent).frame(COLLAPSED), "time"));
    assertHoldsByRank(SampleJob.data(task.writer, job), sent);
  }

  private static void assertHoldsByRank(JobData job, List<Fragment> sent) {
    List<RankLoads.Rank> loads = RankLoads.of(job, Stretch.WHOLE).ranks();
    InMemoryJob expected = Fragments.merge(sent);
    for (int rank : sent.stream().map(Fragment::rank).distinct().toList()) {
      Scope own = COLLAPSED.withRank(rank);
      GraphFrame paths =
          FrameAssembler.assemble(new JobStretch(job, Stretch.WHOLE), own, Limits.DEFAULT);
      assertThat(Fragments.entries(paths, "time"))
          .isEqualTo(Fragments.entries(expected.frame(own), "time"));
      assertThat(total(loads.stream().filter(it -> it.rank() == rank).map(RankLoads.Rank::work)))
          .isEqualTo(
              total(
                  sent.stream()
                      .filter(delta -> delta.rank() == rank && delta.thread() == 0)
                      .map(delta -> delta.columns().get(0).fields().get(Field.VALUE))));
    }
  }

  private static double total(Stream<double[]> numbers) {
    return numbers.flatMapToDouble(Arrays::stream).filter(x -> !Double.isNaN(x)).sum();
  }

  private static GraphFrame collapsed(JobData job) {
    return FrameAssembler.assemble(job, COLLAPSED, Limits.DEFAULT);
  }

  /** Whole numbers within one millisecond, so that totals and windows are exact in any order. */
  private Fragment.Builder delta(String job, int rank, double share) {
    double[] values =
        numbers
            .doubles(NODES)
            .map(x -> x < share ? numbers.nextInt(1, 1 << 20) : Double.NaN)
            .toArray();
    values[0] = 1;
    MetricColumn column = MetricColumn.of(Fragments.TIME, values);
    for (Field field : numbers.nextInt(4) > 0 ? Field.STATISTICS : List.<Field>of()) {
      column = column.with(field, values);
    }
    return Fragment.builder(job, "source", sequence++).rank(rank).shape(SHAPE).columns(column);
  }
}
