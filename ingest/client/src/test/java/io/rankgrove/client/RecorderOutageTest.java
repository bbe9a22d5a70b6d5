package io.rankgrove.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.RejectReason;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class RecorderOutageTest extends RecorderFixture {
  @Test
  void foldsWorkIntoOneFragmentWhileTheSinkThrows() {
    sink.behaviour =
        fragment -> {
          throw new IllegalStateException("away");
        };
    try (var recorder = start(OFTEN)) {
      for (int step = 0; step < 10; step++) {
        work(recorder, "step", 1);
        int before = sink.offered.size();
        eventually(() -> assertThat(sink.offered).hasSizeGreaterThan(before));
      }
      assertThat(Set.copyOf(sink.offered)).hasSize(1);
      sink.behaviour = sink::store;
    }

    assertThat(sink.entries("time (inc)")).containsExactly("step=10");
    assertThat(sink.entries("laps.time")).containsExactly("step=10");
  }

  @Test
  void doublesNothingWhenAcknowledgementsAreLost() {
    Set<Fragment> seen = ConcurrentHashMap.newKeySet();
    sink.behaviour =
        fragment -> {
          CompletableFuture<Void> stored = sink.store(fragment);
          return seen.add(fragment)
              ? CompletableFuture.failedFuture(new IOException("lost"))
              : stored;
        };
    try (var recorder = start(OFTEN)) {
      work(recorder, "step", 1);
      eventually(() -> assertThat(sink.entries("time")).containsExactly("step=1"));
      work(recorder, "step", 2);
    }

    assertThat(sink.entries("time")).containsExactly("step=3");
    assertThat(sink.status().counters().repeated()).isEqualTo(seen.size());
  }

  @Test
  void recordsWhileTheSinkBlocks() {
    CompletableFuture<Void> room = new CompletableFuture<>();
    sink.behaviour =
        fragment -> {
          room.join();
          return sink.store(fragment);
        };
    try (var recorder = start(OFTEN)) {
      eventually(() -> assertThat(sink.offered).isNotEmpty());
      onNewThread(() -> work(recorder, "step", 4));
      room.complete(null);
    }

    assertThat(sink.entries("time")).containsExactly("step=4");
  }

  @Test
  void givesUpAtTheCloseTimeoutWithoutCallingTheRankFinished() {
    sink.behaviour = f -> f.thread() == 0 ? sink.store(f) : new CompletableFuture<>();
    try (var recorder = builder(NEVER).closeTimeout(Duration.ofMillis(50)).start(sink)) {
      onNewThread(() -> work(recorder, "step", 4));
    }

    assertThat(sink.offered).noneMatch(Fragment::last);
  }

  @Test
  void goesOnAfterAFragmentThatCanNeverBeSent() {
    sink.behaviour =
        f ->
            f.thread() == 0
                ? sink.store(f)
                : CompletableFuture.failedFuture(RejectReason.LIMIT_EXCEEDED.because("too large"));
    try (var recorder = start(NEVER)) {
      onNewThread(() -> work(recorder, "huge", 4));
    }

    assertThat(sink.status().state()).isEqualTo(JobState.COMPLETE);
  }

  @Test
  void sendsTheEndFromAnInterruptedThreadAndLeavesItInterrupted() {
    try (var recorder = start(NEVER)) {
      work(recorder, "step", 1);
      Thread.currentThread().interrupt();
    }

    assertThat(Thread.interrupted()).isTrue();
    assertThat(sink.status().state()).isEqualTo(JobState.COMPLETE);
  }
}
