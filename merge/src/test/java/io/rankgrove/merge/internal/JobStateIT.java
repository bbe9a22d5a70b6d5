package io.rankgrove.merge.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.rankgrove.client.Publisher;
import io.rankgrove.merge.internal.topology.MergeListener;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.RankFailure;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.MergedTree;
import io.rankgrove.schemas.Topics;
import io.rankgrove.testing.Fragments;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class JobStateIT {
  private final Pipeline pipeline = Pipeline.get();

  @Test
  void aFailureHoldsAcrossPartitionsUntilItsRanksAreRestarted() {
    for (int rank = 0; rank < 256; rank += 32) {
      String report = rank == 96 ? "signal:SIGSEGV 2000" : "signal:SIGTERM 2100";
      pipeline.send(
          work("dies")
              .rank(rank)
              .metadata(Map.of(Fragment.FAILURE, report, "rankgrove.started", "1" + rank + "0")));
    }
    JobStatus failed = pipeline.merger.status("dies").orElseThrow();
    MergedTree tree = pipeline.awaitTree("dies", it -> it.warnings().equals(failed.warnings()));

    assertThat(failed.failure())
        .contains(new RankFailure(96, RankFailure.Kind.SIGNAL, "SIGSEGV", 2000));
    assertThat(failed.startedMs()).isEqualTo(100);
    assertThat(tree.state()).isEqualTo(JobState.FAILED);
    assertThat(tree.metadata()).isEmpty();

    for (int rank = 0; rank < 256; rank += 32) {
      Map<String, String> started = Map.of("rankgrove.started", "50000");
      pipeline.send(work("dies").rank(rank).source("again").metadata(started).last(true));
    }
    assertThat(pipeline.merger.status("dies").orElseThrow().state()).isEqualTo(JobState.COMPLETE);
    assertThat(pipeline.merger.status("dies").orElseThrow().startedMs()).isEqualTo(100);
  }

  @Test
  void aJobWhoseDataWaitsInABacklogIsNeitherStalledNorStale() throws InterruptedException {
    KafkaSettings kafka = pipeline.kafka.withTopics(new Topics("backlog"));
    CompletableFuture<Void> released = new CompletableFuture<>();
    CompletableFuture<Void> held = new CompletableFuture<>();
    MergeListener holdsTheMergerUp =
        (outcome, reason, sinceArrival) -> {
          held.complete(null);
          released.join();
        };
    try (Merger merger = pipeline.startMerger(kafka, 1, holdsTheMergerUp);
        Publisher publisher = Publisher.connect(kafka)) {
      AtomicLong sequence = new AtomicLong();
      Runnable flush =
          () -> publisher.send(work("busy").sequence(sequence.getAndIncrement()).build()).join();
      try {
        flush.run();
        await().atMost(Pipeline.PATIENCE).until(held::isDone);
        JobStatus waiting =
            await()
                .atMost(Pipeline.PATIENCE)
                .until(
                    () -> {
                      flush.run();
                      return merger.status("busy").orElseThrow();
                    },
                    status ->
                        status.ageMs() > Pipeline.STALL_AFTER.toMillis() + 2_000
                            && status.mergerBehindMs() >= JobStatus.NOTABLE_LAG_MS);

        assertThat(waiting.counters().applied()).isEqualTo(1);
        assertThat(waiting.state()).isEqualTo(JobState.RUNNING);
        assertThat(waiting.staleRanks(Duration.ofSeconds(4))).isEmpty();
        assertThat(waiting.mergerBehindMs()).isBetween(5_000L, waiting.ageMs());
        assertThat(waiting.warnings()).singleElement().asString().contains("s behind");
      } finally {
        released.complete(null);
      }
      JobStatus caughtUp =
          await()
              .atMost(Pipeline.PATIENCE)
              .until(() -> merger.status("busy").orElseThrow(), it -> it.mergerBehindMs() == 0);

      assertThat(caughtUp.counters().applied()).isGreaterThan(1);
      assertThat(caughtUp.warnings()).isEmpty();
    }
  }

  private static Fragment.Builder work(String job) {
    return Fragments.of(Fragments.TIME, "f=1").job(job);
  }
}
