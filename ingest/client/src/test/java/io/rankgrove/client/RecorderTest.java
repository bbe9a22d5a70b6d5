package io.rankgrove.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.frame.Collapse;
import io.rankgrove.model.frame.GraphFrame;
import io.rankgrove.model.frame.Scope;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RecorderTest extends RecorderFixture {
  @Test
  void timesNestedRegionsWithLapsAndStatistics() {
    try (var recorder = start(NEVER);
        var main = recorder.region("main")) {
      pass(1);
      work(recorder, "solve", 2);
      work(recorder, "solve", 4);
    }

    assertThat(sink.entries("time (inc)")).containsExactly("main=7", "main/solve=6");
    assertThat(sink.entries("time")).containsExactly("main=1", "main/solve=6");
    assertThat(sink.entries("laps.time")).containsExactly("main=1", "main/solve=2");
    assertThat(sink.entries("min.time (inc)")).containsExactly("main=7", "main/solve=2");
    assertThat(sink.entries("max.time (inc)")).containsExactly("main=7", "main/solve=4");
    assertThat(sink.entries("sqr.time (inc)")).containsExactly("main=49", "main/solve=20");
    assertThat(sink.frame(Scope.ALL).column("time").info().unit()).isEqualTo("sec");
  }

  @Test
  void declaresALongIntervalSoThatItIsNotTakenForSilence() {
    try (var recorder = start(NEVER)) {
      work(recorder, "solve", 1);
    }

    assertThat(sink.status().metadata()).containsEntry("flush_interval_ms", "86400000");
  }

  @Test
  void givesAnOpenRegionAValueAndCountsItsLapOnceFromTheWholeDuration() {
    try (var recorder = start(OFTEN);
        var main = recorder.region("main")) {
      pass(3);
      eventually(() -> assertThat(sink.entries("time (inc)")).containsExactly("main=3"));
      assertThat(sink.entries("laps.time")).containsExactly("main=0");
      assertThat(sink.status().state()).isEqualTo(JobState.RUNNING);
      pass(2);
    }

    assertThat(sink.entries("time (inc)")).containsExactly("main=5");
    assertThat(sink.entries("count.time (inc)")).containsExactly("main=1");
    assertThat(sink.entries("min.time (inc)")).containsExactly("main=5");
    assertThat(sink.status().state()).isEqualTo(JobState.COMPLETE);
  }

  @Test
  void saysWhoSendsAndWhichPathIsOpen() {
    try (var recorder = builder(NEVER).rank(2).rankCount(4).parameter("n", 64).start(sink)) {
      recorder.region("main");
      recorder.region("solve");
      work(recorder, "done", 3);
    }

    assertThat(sink.offered.get(0).shape().size()).as("the announcement").isZero();
    Fragment first = sink.offered.get(1);
    assertThat(first.shape().node(first.openNode()).label()).isEqualTo("solve");
    assertThat(first.endNs() - first.startNs()).isEqualTo(3_000_000_000L);
    assertThat(sink.offered).extracting(Fragment::last).containsExactly(false, false, true);
    assertThat(sink.status().missingRanks()).containsExactly(0, 1, 3);
    assertThat(sink.status().parameters()).isEqualTo(Map.of("n", "64"));
  }

  @Test
  void completesARankThatRecordedNothingAndClosesOnlyOnce() {
    Recorder recorder = start(NEVER);
    recorder.close();
    work(recorder, "late", 1);
    recorder.close();

    assertThat(sink.status().state()).isEqualTo(JobState.COMPLETE);
    assertThat(sink.entries("time")).isEmpty();
  }

  @Test
  void attachesNewThreadsUnderTheRegionThatCreatedThem() {
    try (var recorder = start(NEVER);
        var main = recorder.region("main")) {
      onNewThread(
          () -> {
            work(recorder, "first", 1);
            try (var second = recorder.region("second")) {
              onNewThread(() -> work(recorder, "inner", 2));
            }
          });
    }

    assertThat(sink.entries("time (inc)", 0)).containsExactly("main=3");
    assertThat(sink.entries("time (inc)", 1)).containsExactly("main/first=1", "main/second=2");
    assertThat(sink.entries("time", 2)).containsExactly("main/second/inner=2");
  }

  @Test
  void attachesAPoolsTasksUnderTheRegionThatSubmittedEach() throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    try (var recorder = start(NEVER)) {
      Runnable task = () -> work(recorder, "task", 1);
      try (var a = recorder.region("a")) {
        pool.submit(recorder.wrap(task)).get();
      }
      try (var b = recorder.region("b")) {
        assertThat(pool.submit(recorder.wrap(Executors.callable(task, 7))).get()).isEqualTo(7);
      }
      CompletableFuture.runAsync(task, recorder.wrap(pool)).get();
    } finally {
      pool.shutdown();
    }

    assertThat(sink.entries("time", 1)).containsExactly("a/task=1", "b/task=1", "task=1");
  }

  @Test
  void doesNotTakeATasksTimeFromARegionThatTheSameThreadRanEarlier() {
    try (var recorder = start(NEVER)) {
      Runnable later;
      try (var step = recorder.region("step")) {
        later = recorder.wrap(() -> work(recorder, "task", 5));
        pass(1);
      }
      later.run();
    }

    assertThat(sink.entries("time")).containsExactly("step=1", "step/task=5");
  }

  @Test
  void keepsATaskThatRunsInsideARegionUnderThatRegion() {
    try (var recorder = start(NEVER)) {
      Runnable task = recorder.wrap(() -> work(recorder, "task", 5));
      try (var join = recorder.region("join")) {
        task.run();
      }
    }

    assertThat(sink.entries("time")).containsExactly("join=0", "join/task=5");
  }

  @Test
  void survivesRegionsClosedTwiceOutOfOrderOrElsewhere() {
    try (var recorder = start(NEVER)) {
      Region outer = recorder.region("outer");
      Region inner = recorder.region("inner");
      onNewThread(outer::close);
      pass(1);
      outer.close();
      pass(1);
      inner.close();
      outer.close();
      work(recorder, null, 1);
    }

    assertThat(sink.entries("time (inc)")).containsExactly("null=1", "outer=1", "outer/inner=1");
    assertThat(sink.entries("laps.time")).allMatch(entry -> entry.endsWith("=1"));
  }

  @Test
  void stopsARegionThatAnEndedThreadLeftOpenAndForgetsTheThread() throws InterruptedException {
    try (var recorder = start(OFTEN)) {
      Thread thread = new Thread(() -> recorder.region("left open"));
      thread.start();
      thread.join();
      WeakReference<Thread> ended = new WeakReference<>(thread);
      thread = null;
      eventually(
          () -> {
            System.gc();
            assertThat(ended.get()).isNull();
          });
      pass(9);
    }

    assertThat(sink.entries("time (inc)")).noneMatch(entry -> entry.endsWith("=9"));
  }

  @Test
  void reusesTheTreesOfEndedThreadsOnceThereAreMany() {
    try (var recorder = start(NEVER)) {
      for (int i = 0; i < 1_000; i++) {
        onNewThread(() -> work(recorder, "request", 1));
      }
    }

    assertThat(sink.entries("laps.time")).containsExactly("request=1000");
    assertThat(sink.status().ranks().get(0).threads()).isEqualTo(ThreadTrees.FIRST_CAPACITY);
  }

  @Test
  void keepsTheTimeOfRegionsPastTheDepthLimitInTheDeepestOne() {
    try (var recorder = start(NEVER)) {
      Deque<Region> open = new ArrayDeque<>();
      IntStream.range(0, 10_050).forEach(i -> open.push(recorder.region("recurse")));
      pass(2);
      open.forEach(Region::close);
      work(recorder, "x".repeat(100_000), 1);
    }

    GraphFrame frame = sink.frame(Scope.ALL);
    assertThat(frame.graph().size()).isEqualTo(10_001);
    assertThat(frame.column("time").get(9_999)).isEqualTo(2);
    assertThat(frame.graph().depth(10_000)).isZero();
  }

  @Test
  void stopsAddingPathsWhenLabelsNeverRepeat() {
    ThreadTree tree =
        new ThreadTrees(nowNs::get, new RangeChoice(List.of()), null).claim(Thread.currentThread());
    for (int i = 0; i < ThreadTree.MAX_PATHS + 10; i++) {
      tree.enter("step " + i).close();
    }
    tree.enter("step 0");

    assertThat(tree.newest().index).isEqualTo(ThreadTree.MAX_PATHS);
    assertThat(tree.overflowed()).isTrue();
    assertThat(tree.current().label).isEqualTo("step 0");
  }

  @Test
  void countsEveryLapOfBusyThreadsWhileFlushesRaceWithThem() throws InterruptedException {
    try (var recorder = builder(Duration.ofNanos(1)).clock(nowNs::incrementAndGet).start(sink)) {
      Runnable loop = () -> IntStream.range(0, 200_000).forEach(i -> recorder.region("r").close());
      Thread other = new Thread(loop);
      other.start();
      loop.run();
      other.join();
    }

    GraphFrame frame = sink.frame(Scope.ALL.collapsed(Collapse.ALL));
    assertThat(frame.column("laps.time").get(0)).isEqualTo(400_000);
    assertThat(frame.column("time (inc)").get(0))
        .isCloseTo(frame.column("sum.time (inc)").get(0), within(1e-12));
  }

  @Test
  void refusesImpossibleSettingsAtTheStart() {
    assertThatThrownBy(() -> builder(NEVER).rank(1).start(sink))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("rank 1 is outside the rank count of 1");
    assertThatThrownBy(() -> builder(Duration.ZERO)).hasMessageContaining("must be positive");
  }
}
