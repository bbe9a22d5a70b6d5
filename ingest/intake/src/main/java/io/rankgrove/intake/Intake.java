package io.rankgrove.intake;

import java.time.Duration;

/** A way into the fragments topic. Thread-safe. */
@FunctionalInterface
public interface Intake {
  /** The most that one delivery may hold. */
  int MAX_BYTES = 32 << 20;

  /**
   * Stores records in Kafka, and then waits for the merger.
   *
   * @param records in Avro's single-object encoding, one after another
   * @param patience how long to wait; with zero, all are reported as pending
   * @throws BadInputException if they cannot be told apart, in which case none is stored
   */
  IntakeReport deliver(byte[] records, Duration patience) throws InterruptedException;
}
