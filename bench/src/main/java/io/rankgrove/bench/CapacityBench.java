package io.rankgrove.bench;

import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.remote.JobsClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the most ranks of 1,000 nodes that a server sustains at the recorders' default flush. It
 * sustains them if, over 16 flushes, 99% of the fragments are visible before their rank's next
 * flush is due. So a sender that is held up counts against it too.
 */
final class CapacityBench implements BenchSection {
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
  private static final Duration HOPELESS_LAG = Duration.ofSeconds(4);
  private static final Duration DELETION_TIMEOUT = Duration.ofMinutes(1);
  private static final int WARM_UP_RANKS = 512;
  private static final int FIRST_RANKS = 1_024;

  /** The job's first fragments make its dictionaries and ledgers. */
  private static final int FIRST_ROUNDS = 3;

  private static final int ROUNDS = FIRST_ROUNDS + MergeCost.CHECKPOINT_ROUNDS;
  private static final int TRIALS = 6;

  private final @Nullable Path launcher;

  CapacityBench(@Nullable Path launcher) {
    this.launcher = launcher;
  }

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException {
    progress.accept("starting a server and warming up");
    try (ServerProcess server = new ServerProcess(launcher)) {
      sustains(server, WARM_UP_RANKS);
      int most = 0;
      int tooMany = 0;
      // It doubles until the first failure, and then halves the gap.
      for (int trial = 0; trial < TRIALS || tooMany == 0; trial++) {
        int ranks = tooMany > 0 ? (most + tooMany) / 2 : Math.max(FIRST_RANKS, 2 * most);
        progress.accept("trying " + ranks + " ranks");
        if (sustains(server, ranks)) {
          most = ranks;
        } else {
          tooMany = ranks;
        }
      }
      return List.of(
          new Figure("capacity.ranks", "Sustained at a flush each second", most, "ranks"),
          new Figure("capacity.tooManyRanks", "The fewest that were not", tooMany, "ranks"));
    }
  }

  private static boolean sustains(ServerProcess server, int ranks)
      throws IOException, InterruptedException {
    Cost.cpuOnceIdle(server.handle());
    int fragments = ROUNDS * ranks;
    AppliedTimes applied = new AppliedTimes(server.api(), POLL_INTERVAL, fragments);
    boolean sustained;
    try (PacedSender sender =
        new PacedSender(server.bootstrap(), WorkloadSpec.of(ranks, 1_000), INTERVAL, ROUNDS)) {
      int seen;
      do {
        seen = applied.poll();
      } while (seen < fragments && System.nanoTime() - sender.dueNs(seen) < HOPELESS_LAG.toNanos());
      sustained =
          seen == fragments
              && applied.lagsMs(FIRST_ROUNDS * ranks, fragments, sender::dueNs).p99()
                  < INTERVAL.toMillis();
      Workload sent = sender.finish();
      applied.await(sender.sent());
      ServedTotals.check(server.api(), sent);
    }
    if (!new JobsClient(server.api()).delete(Workload.JOB, DELETION_TIMEOUT)) {
      throw new OperationFailedException("the server did not delete the job in time");
    }
    return sustained;
  }
}
