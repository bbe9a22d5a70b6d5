package io.rankgrove.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.rankgrove.cli.internal.Logging;
import io.rankgrove.cli.internal.TemporaryDirectory;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.intake.KafkaIntake;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.server.Service;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One service, with a real broker, for all integration tests of a JVM. Tests keep out of each
 * other's way by taking job names from {@link #newJob}.
 */
public final class SharedService {
  private static final AtomicInteger JOBS = new AtomicInteger();
  private static Service service;
  private static KafkaIntake intake;

  private SharedService() {}

  /** Starts it on first use. It stops with the JVM. */
  public static synchronized Service get() {
    if (service == null) {
      Logging.silence();
      try {
        TemporaryDirectory directory = TemporaryDirectory.create("rankgrove-test-");
        service = Service.startOnFreePorts(directory.path());
        intake = KafkaIntake.connect(KafkaSettings.of(service.bootstrap()));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(directory)));
      } catch (IOException | InterruptedException e) {
        throw new AssertionError("the shared service did not start", e);
      }
    }
    return service;
  }

  /** A name that no other test has. */
  public static String newJob(String prefix) {
    return prefix + "-" + JOBS.incrementAndGet();
  }

  /** Runs a command in this process, with RANKGROVE_SERVER set to the service. */
  public static Run rankgrove(Object... arguments) {
    return Run.rankgrove(Map.of("RANKGROVE_SERVER", get().url()), new byte[0], arguments);
  }

  /** Sends fragments through Kafka and waits until the merger has dealt with them. */
  public static IntakeReport send(Fragment... fragments) {
    return deliver(encode(fragments));
  }

  public static IntakeReport sendRanges(List<TimeRanges> ranges) {
    return deliver(encodeRanges(ranges));
  }

  public static byte[] encodeRanges(List<TimeRanges> ranges) {
    ByteArrayOutputStream records = new ByteArrayOutputStream();
    ranges.forEach(one -> InputRecords.of(one).forEach(records::writeBytes));
    return records.toByteArray();
  }

  private static IntakeReport deliver(byte[] records) {
    get();
    IntakeReport report = intake.deliver(records, Duration.ofMinutes(1));
    assertThat(report.pending()).as("records not merged in time").isZero();
    return report;
  }

  /** Records one after another, as the fragments route takes them. */
  public static byte[] encode(Fragment... fragments) {
    ByteArrayOutputStream records = new ByteArrayOutputStream();
    for (Fragment fragment : fragments) {
      InputRecords.of(fragment).forEach(records::writeBytes);
    }
    return records.toByteArray();
  }

  private static void stop(TemporaryDirectory directory) {
    try (directory) {
      intake.close();
      service.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
