package io.rankgrove.intake;

import io.rankgrove.schemas.internal.InputRecords;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Sends staged profiles, several at a time, since each spends most of its time waiting. */
public final class ParallelSender {
  private static final int PROFILES_AT_ONCE = 16;

  private final Staging staging;
  private final Intake intake;

  /** Drops to zero at the first time-out, so that an absent merger is waited for only once. */
  private volatile Duration patience;

  /** What became of one profile. */
  public record Result(String name, IntakeReport report) {}

  public ParallelSender(Staging staging, Intake intake, Duration timeout) {
    this.staging = staging;
    this.intake = intake;
    this.patience = timeout;
  }

  /** Erases the job. What is sent later comes after that in every partition. */
  public void startAfresh(String job) throws InterruptedException {
    deliver(InputRecords.deletion(job)).requireNoRejection();
  }

  /** Sends every profile, and gives the results in their order. */
  public void send(List<Staging.Entry> profiles, Consumer<Result> results)
      throws InterruptedException {
    ExecutorService senders = Executors.newFixedThreadPool(PROFILES_AT_ONCE);
    try {
      List<Future<Result>> underWay =
          profiles.stream().map(entry -> senders.submit(() -> send(entry))).toList();
      for (Future<Result> result : underWay) {
        results.accept(result.get());
      }
    } catch (ExecutionException e) {
      throw new CompletionException(e.getCause());
    } finally {
      senders.shutdownNow();
    }
  }

  private Result send(Staging.Entry profile) throws IOException, InterruptedException {
    return new Result(
        profile.name(), staging.send(profile, (records, unused) -> deliver(records), patience));
  }

  private IntakeReport deliver(byte[] records) throws InterruptedException {
    IntakeReport report = intake.deliver(records, patience);
    if (report.pending() > 0) {
      patience = Duration.ZERO;
    }
    return report;
  }
}
