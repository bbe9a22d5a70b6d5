package io.rankgrove.cli.internal.ingest;

import io.rankgrove.cli.internal.options.KafkaOptions;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.intake.KafkaIntake;
import io.rankgrove.intake.PatientIntake;
import io.rankgrove.remote.JobsClient;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The server or the brokers that the user has named, connected to on first use. Thread-safe. */
public final class IntakeConnection implements Intake, AutoCloseable {
  private final KafkaOptions options;
  private final boolean direct;
  private final Intake patient;
  private @Nullable Intake connected;

  /** It waits for a server that refuses records for now, until {@code stop} is done. */
  public IntakeConnection(KafkaOptions options, Consumer<String> warnings, Future<?> stop) {
    this.options = options;
    direct = options.isDirect();
    options.checkOneWay();
    patient =
        new PatientIntake((records, wait) -> connect().deliver(records, wait), warnings, stop);
  }

  @Override
  public IntakeReport deliver(byte[] records, Duration patience) throws InterruptedException {
    return patient.deliver(records, patience);
  }

  /** Throws if it does not answer or does not admit us. It can then be tried again. */
  public synchronized Intake connect() throws InterruptedException {
    if (connected == null) {
      connected = direct ? KafkaIntake.connect(options.kafka()) : server();
    }
    return connected;
  }

  @Override
  public synchronized void close() {
    if (connected instanceof KafkaIntake kafka) {
      kafka.close();
    }
  }

  private JobsClient server() throws InterruptedException {
    JobsClient server = options.server();
    // A refusal is heard now, but may be lost in the middle of a large upload.
    server.kafka();
    return server;
  }
}
