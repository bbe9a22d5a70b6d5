package io.rankgrove.intake;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.readers.internal.WholeJob;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** Sends a saved job or a spool's job in batches, which keep their order. Not thread-safe. */
public final class WholeJobSender {
  private static final int BATCH_BYTES = 4 << 20;

  /** A saved job is sent only on the merger's word, even by one who waits for nothing else. */
  private static final Duration DEFAULT_PATIENCE = Duration.ofMinutes(1);

  private final Intake intake;
  private final Duration patience;
  private final ByteArrayOutputStream batch = new ByteArrayOutputStream();
  private IntakeReport report = IntakeReport.EMPTY;

  private WholeJobSender(Intake intake, Duration patience) {
    this.intake = intake;
    this.patience = patience;
  }

  /**
   * Sends content that has been {@link WholeJob#check checked}.
   *
   * @param remedy what to tell a user who restores into a job that holds other data
   */
  public static IntakeReport send(
      WholeJob content,
      String job,
      Intake intake,
      Duration patience,
      String remedy,
      Consumer<String> warnings)
      throws InterruptedException {
    Optional<byte[]> precondition = content.precondition(job);
    if (precondition.isPresent()) {
      IntakeReport answer =
          intake.deliver(precondition.get(), patience.isZero() ? DEFAULT_PATIENCE : patience);
      if (answer.rejected() > 0) {
        throw new BadInputException(
            "nothing was restored as job '%s': %s; %s"
                .formatted(job, answer.rejections().get(0).message(), remedy));
      }
      if (answer.pending() > 0) {
        throw new OperationFailedException(
            "nothing was restored as job '%s', since the merger did not answer in time; try again once it has caught up"
                .formatted(job));
      }
    }
    WholeJobSender sender = new WholeJobSender(intake, patience);
    content.records(job, sender::add, warnings);
    sender.flush();
    return sender.report;
  }

  private void add(byte[] record) {
    if (batch.size() + record.length > BATCH_BYTES) {
      flush();
    }
    batch.writeBytes(record);
  }

  private void flush() {
    if (batch.size() == 0) {
      return;
    }
    try {
      // An absent merger is waited for only once.
      Duration left = report.pending() > 0 ? Duration.ZERO : patience;
      report = report.plus(intake.deliver(batch.toByteArray(), left));
      batch.reset();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CompletionException(e);
    }
  }
}
