package io.rankgrove.cli.internal.ingest;

import io.rankgrove.query.internal.http.Intake;
import io.rankgrove.query.internal.http.IntakeReport;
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

/** Sends spooled profiles, several at a time, since each spends most of its time waiting. */
public final class Upload {
  private static final int PROFILES_AT_ONCE = 16;

  private final Spool spool;
  private final Intake intake;

  /** Drops to zero at the first time-out, so that an absent merger is waited for only once. */
  private volatile Duration patience;

  /** What became of one profile. */
  public record Result(String name, IntakeReport report) {}

  public Upload(Spool spool, Intake intake, Duration timeout) {
    this.spool = spool;
    this.intake = intake;
    this.patience = timeout;
  }

  /** Erases the job. What is sent later comes after that in every partition. */
  public void startAfresh(String job) throws InterruptedException {
    deliver(InputRecords.deletion(job));
  }

  /** Sends every profile, and gives the results in the spool's order. */
  public void send(Consumer<Result> results) throws InterruptedException {
    ExecutorService senders = Executors.newFixedThreadPool(PROFILES_AT_ONCE);
    try {
      List<Future<Result>> underWay =
          spool.entries().stream().map(entry -> senders.submit(() -> send(entry))).toList();
      for (Future<Result> result : underWay) {
        results.accept(result.get());
      }
    } catch (ExecutionException e) {
      throw new CompletionException(e.getCause());
    } finally {
      senders.shutdownNow();
    }
  }

  private Result send(Spool.Entry profile) throws IOException, InterruptedException {
    IntakeReport report = IntakeReport.EMPTY;
    for (Spool.Batch batch : profile.batches()) {
      report = report.plus(deliver(spool.read(batch)));
    }
    // A version that was refused must not take away the one before it.
    if (report.rejected() == 0) {
      report = report.plus(deliver(profile.revision()));
    }
    return new Result(profile.name(), report);
  }

  private IntakeReport deliver(byte[] records) throws InterruptedException {
    IntakeReport report = intake.deliver(records, patience);
    if (report.pending() > 0) {
      patience = Duration.ZERO;
    }
    return report;
  }
}
