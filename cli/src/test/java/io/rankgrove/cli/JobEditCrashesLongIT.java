package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.testing.Fragments;
import io.rankgrove.testing.IndependentMerge;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills {@code serve} at seeded moments while a job with ranks in every partition is renamed. */
class JobEditCrashesLongIT {
  private static final int KILLS = Integer.getInteger("kills", 4);
  private static final int RANK_GROUPS = 32;
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @Test
  void theJobIsWholeUnderOneNameAfterEachKill(@TempDir Path data) throws Exception {
    Random random = new Random(1);
    AtomicInteger acknowledged = new AtomicInteger();
    for (int life = 0; life <= KILLS; life++) {
      try (ServeProcess server = ServeProcess.start(data)) {
        JobsClient jobs = new JobsClient(new ApiClient(server.url()));
        if (life == 0) {
          jobs.deliver(SharedService.encode(ranks()), PATIENCE);
          jobs.pin("name0", true, PATIENCE);
        }
        // An edit comes after those that the kill has left in the topic.
        JobSummary job =
            jobs.setParameters("name*", List.of("life" + life + "=x"), PATIENCE).get(0);
        int number = Integer.parseInt(job.job().substring("name".length()));

        assertThat(number).isBetween(acknowledged.get(), acknowledged.get() + 1);
        assertThat(jobs.list()).map(JobSummary::job).containsExactly(job.job());
        assertThat(job.pinned()).isTrue();
        assertThat(job.parameters()).hasSize(life + 1);
        IndependentMerge.of(List.of(ranks())).assertMatches(server.rows(job.job()));

        acknowledged.set(number);
        FutureTask<?> renaming = new FutureTask<>(() -> renameUntilKilled(jobs, acknowledged));
        new Thread(renaming).start();
        Thread.sleep(500 + random.nextInt(1_000));
        server.process().kill();
        assertThat(renaming)
            .failsWithin(PATIENCE)
            .withThrowableThat()
            .withCauseInstanceOf(OperationFailedException.class);
      }
    }
    assertThat(acknowledged).hasPositiveValue();
  }

  private static Object renameUntilKilled(JobsClient jobs, AtomicInteger acknowledged)
      throws InterruptedException {
    while (true) {
      int number = acknowledged.get();
      assertThat(jobs.rename("name" + number, "name" + (number + 1), PATIENCE)).hasSize(1);
      acknowledged.incrementAndGet();
    }
  }

  private static Fragment[] ranks() {
    return IntStream.range(0, RANK_GROUPS)
        .mapToObj(
            group ->
                Fragments.of(Fragments.TIME, "main=" + group)
                    .job("name0")
                    .rank(32 * group)
                    .last(true)
                    .build())
        .toArray(Fragment[]::new);
  }
}
