package io.rankgrove.intake.watch;

import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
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
  private final List<Revision> revisions = new ArrayList<>();
  private final List<Runnable> whenRevised = new ArrayList<>();
  private final Set<String> rejectingJobs = new HashSet<>();

  /** Drops to zero at the first time-out, so that an absent merger is waited for only once. */
  private Duration patience;

  private record Revision(String job, byte[] record) {}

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

  /**
   * Takes a record that voids earlier versions. It goes after the others, and not at all if its job
   * rejects one of them: a version that was refused must not take away the one before it.
   */
  void revise(String job, byte[] record) {
    revisions.add(new Revision(job, record));
  }

  /** Runs an action when Kafka has the revisions too. */
  void onceRevised(Runnable action) {
    whenRevised.add(action);
  }

  /** Sends the rest. Nothing may be added afterwards. */
  void finish() throws InterruptedException {
    send();
    for (Revision revision : revisions) {
      if (!rejectingJobs.contains(revision.job())) {
        add(revision.record());
      }
    }
    send();
    whenRevised.forEach(Runnable::run);
  }

  private void send() throws InterruptedException {
    if (records.size() > 0) {
      IntakeReport report = intake.deliver(records.toByteArray(), patience);
      records.reset();
      report.rejections().forEach(rejected -> rejectingJobs.add(rejected.job()));
      patience = report.pending() > 0 ? Duration.ZERO : patience;
      reports.accept(report);
    }
    whenStored.forEach(Runnable::run);
    whenStored.clear();
  }
}
