package io.rankgrove.cli.internal.watch;

import io.rankgrove.query.internal.http.Intake;
import io.rankgrove.query.internal.http.IntakeReport;
import io.rankgrove.schemas.internal.InputRecords;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gathers the records of many files into few requests. It is dropped when one of them fails. */
final class Batch {
  private static final int SEND_AT_BYTES = InputRecords.MAX_BATCH_BYTES;

  private final Intake intake;
  private final Duration patience;
  private final Consumer<IntakeReport> reports;
  private final ByteArrayOutputStream records = new ByteArrayOutputStream();
  private final List<Runnable> whenStored = new ArrayList<>();

  Batch(Intake intake, Duration patience, Consumer<IntakeReport> reports) {
    this.intake = intake;
    this.patience = patience;
    this.reports = reports;
  }

  void add(byte[] record) throws InterruptedException {
    if (records.size() >= SEND_AT_BYTES) {
      flush();
    }
    records.writeBytes(record);
  }

  /** Runs an action when Kafka has all that was added so far. */
  void onceStored(Runnable action) {
    whenStored.add(action);
  }

  void flush() throws InterruptedException {
    if (records.size() > 0) {
      reports.accept(intake.deliver(records.toByteArray(), patience));
      records.reset();
    }
    whenStored.forEach(Runnable::run);
    whenStored.clear();
  }
}
