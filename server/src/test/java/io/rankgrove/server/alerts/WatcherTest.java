package io.rankgrove.server.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.rankgrove.intake.Submission;
import io.rankgrove.merge.internal.topology.PublishingSide;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.alerts.AlertKind;
import io.rankgrove.model.internal.alerts.AlertThresholds;
import io.rankgrove.model.internal.heap.HeapJob;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.schemas.internal.FragmentEncoder;
import io.rankgrove.server.json.AlertList;
import io.rankgrove.server.pressure.Admission;
import io.rankgrove.server.pressure.Disk;
import io.rankgrove.server.pressure.OverloadedException;
import io.rankgrove.server.pressure.PacedIntake;
import io.rankgrove.testing.RankSecond;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WatcherTest {
  private static final long START_MS = 1_800_000_000_000L;
  private static final String HUGE = "huge";

  private final AtomicLong nowMs = new AtomicLong(START_MS);
  private final InstantSource clock = () -> Instant.ofEpochMilli(nowMs.get());
  private final Map<String, HeapJob> merged = new ConcurrentHashMap<>();
  private final Map<String, Long> writtenMs = new ConcurrentHashMap<>();
  private final Semaphore readsOfHugeJob = new Semaphore(0);
  private final Watcher watcher = new Watcher(new SimpleMeterRegistry());

  private final WatchedJobs jobs =
      new WatchedJobs() {
        @Override
        public Optional<JobStatus> status(String job) {
          return Optional.ofNullable(merged.get(job)).map(HeapJob::status);
        }

        @Override
        public JobData data(String job) {
          if (job.equals(HUGE)) {
            readsOfHugeJob.acquireUninterruptibly();
          }
          return Optional.ofNullable(merged.get(job)).orElseThrow();
        }

        @Override
        public Optional<Long> writtenMs(String job) {
          return Optional.ofNullable(writtenMs.get(job));
        }
      };

  @AfterEach
  void stop() {
    watcher.close();
    readsOfHugeJob.release();
  }

  @Test
  void aJobWhoseDataIsRefusedIsNotSilent() {
    watcher.close();
    PublishingSide refused = watch(working("refused"));
    PublishingSide quiet = watch(working("quiet"));
    PacedIntake overloaded = overloadedIntake();
    List<byte[]> retried = List.of(FragmentEncoder.encode(working("refused")));

    for (int look = 0; look < 50; look++) {
      assertThatThrownBy(() -> overloaded.submit(retried, Duration.ZERO))
          .isInstanceOf(OverloadedException.class);
      lookEveryTwoSeconds(1);
    }
    assertThat(newAlerts(quiet)).containsExactly(AlertKind.SILENT);
    assertThat(newAlerts(refused)).isEmpty();

    lookEveryTwoSeconds(17);
    assertThat(newAlerts(refused)).as("once it stops trying").containsExactly(AlertKind.SILENT);
  }

  @Test
  void aRestoredJobRaisesNoAlertAndIsLetGo() {
    watcher.close();
    PublishingSide sent = watch(failed("sent"));
    PublishingSide restored = watch(failed("restored"));
    writtenMs.put("restored", nowMs.addAndGet(60_000));

    lookEveryTwoSeconds(3);

    assertThat(newAlerts(sent)).containsExactly(AlertKind.FAILED);
    assertThat(newAlerts(restored)).isEmpty();
    assertThat(restored.isReleased()).isTrue();
  }

  @Test
  void aLookThatDoesNotEndDelaysNoOtherJobsAlert() {
    watch(working(HUGE));
    await().until(readsOfHugeJob::hasQueuedThreads);

    PublishingSide small = watch(failed("small"));

    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> {
              nowMs.incrementAndGet();
              return newAlerts(small).contains(AlertKind.FAILED);
            });
    assertThat(readsOfHugeJob.getQueueLength()).as("looks at the huge job").isOne();
  }

  private PublishingSide watch(Fragment first) {
    HeapJob job = HeapJob.asServedBy(first.job(), Limits.DEFAULT, clock, Duration.ofMinutes(1));
    job.add(first, nowMs.get());
    merged.put(first.job(), job);
    writtenMs.put(first.job(), nowMs.get());
    PublishingSide task = new PublishingSide(first.job(), nowMs.get());
    watcher.add(new JobLookout(task.job(), jobs, AlertThresholds.DEFAULT, clock));
    return task;
  }

  /** In place of the watcher's threads, which the test has stopped. */
  private void lookEveryTwoSeconds(int times) {
    for (int look = 0; look < times; look++) {
      nowMs.addAndGet(2_000);
      watcher.lookouts().forEach(JobLookout::look);
    }
  }

  private PacedIntake overloadedIntake() {
    return new PacedIntake(
        new PacedIntake.Topic() {
          @Override
          public Submission submit(List<byte[]> records, Duration patience) {
            throw new AssertionError("nothing is let in");
          }

          @Override
          public CompletableFuture<Boolean> whenMerged(Duration timeout) {
            throw new AssertionError("nothing is let in");
          }

          @Override
          public void refused(String job) {
            watcher.refused(job);
          }
        },
        new Admission(new Disk("data", () -> 1L << 40, 0), () -> Integer.MAX_VALUE, () -> 0));
  }

  private static List<AlertKind> newAlerts(PublishingSide task) {
    return task.takeAlerts().stream().map(alert -> AlertList.Entry.decode(alert).kind()).toList();
  }

  private static Fragment working(String job) {
    return RankSecond.working(0.5).delta(job, 0, 1, 0, START_MS);
  }

  private static Fragment failed(String job) {
    return working(job).toBuilder().metadata(Map.of(Fragment.FAILURE, "abort:42")).build();
  }
}
