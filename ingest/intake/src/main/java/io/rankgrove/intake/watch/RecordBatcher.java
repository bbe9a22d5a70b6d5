package io.rankgrove.intake.watch;

import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.model.RejectReason;
import io.rankgrove.schemas.internal.InputRecords;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Gathers the records of many files into few requests. It is dropped when one of them fails. */
final class RecordBatcher {
  private static final int SEND_AT_BYTES = InputRecords.MAX_BATCH_BYTES;

  private final Intake intake;
  private final Consumer<IntakeReport> reports;
  private final ByteArrayOutputStream records = new ByteArrayOutputStream();
  private final List<Runnable> whenStored = new ArrayList<>();
  private final List<Runnable> whenFinished = new ArrayList<>();

  private final Set<String> jobsPastALimit = new HashSet<>();

  /** Drops to zero at the first time-out, so that an absent merger is waited for only once. */
  private Duration patience;

  RecordBatcher(Intake intake, Duration patience, Consumer<IntakeReport> reports) {
    this.intake = intake;
    this.patience = patience;
    this.reports = reports;
  }

  /** Takes one or more whole records. */
  void add(byte[] more) throws InterruptedException {
    if (records.size() >= SEND_AT_BYTES) {
      send();
    }
    records.writeBytes(more);
  }

  /** Runs an action when Kafka has all that was added so far. */
  void onceStored(Runnable action) {
    whenStored.add(action);
  }

  /** Runs an action when Kafka has all that the batch will ever take. */
  void onceFinished(Runnable action) {
    whenFinished.add(action);
  }

  /**
   * Whether the merger has rejected a record of this job that it would take under a higher limit.
   */
  boolean isPastALimit(String job) {
    return jobsPastALimit.contains(job);
  }

  /** Sends the rest. Nothing may be added afterwards. */
  void finish() throws InterruptedException {
    send();
    whenFinished.forEach(Runnable::run);
  }

  private void send() throws InterruptedException {
    if (records.size() > 0) {
      IntakeReport report = intake.deliver(records.toByteArray(), patience);
      records.reset();

      patience = report.pending() > 0 ? Duration.ZERO : patience;
      report.rejections().stream()
          .filter(rejected -> rejected.reason().equals(RejectReason.LIMIT_EXCEEDED.name()))
          .forEach(rejected -> jobsPastALimit.add(rejected.job()));
      reports.accept(report);
    }
    whenStored.forEach(Runnable::run);
    whenStored.clear();
  }
}
