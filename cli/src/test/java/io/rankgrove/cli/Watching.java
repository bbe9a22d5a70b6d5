package io.rankgrove.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.intake.watch.Watch;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** A watch that sends to the shared service, whose passes and clock a test drives. */
final class Watching {
  private final JobsClient server = new JobsClient(new ApiClient(SharedService.get().url()));
  private final ByteArrayOutputStream messages = new ByteArrayOutputStream();
  private final Watch watch;
  private Instant now = Instant.now();

  /** While set, the server stores what it gets, but its answer is lost. */
  boolean answersLost;

  boolean serverAway;
  int requests;
  int fragments;

  Watching(Path directory, String job) {
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            messages,
            Map.of(),
            false);
    Watch.Settings settings =
        new Watch.Settings(directory, job, ReadOptions.DEFAULT, Duration.ofMinutes(1));
    watch = new Watch(settings, this::deliver, () -> now, terminal);
  }

  /** Makes passes that are a second apart. */
  void pass(int times) throws InterruptedException {
    for (int i = 0; i < times; i++) {
      now = now.plusSeconds(1);
      watch.pass();
    }
  }

  List<String> warnings() {
    return messages.toString(UTF_8).lines().filter(line -> line.startsWith("warning: ")).toList();
  }

  private IntakeReport deliver(byte[] records, Duration patience) throws InterruptedException {
    if (serverAway) {
      throw new OperationFailedException("cannot reach the server");
    }
    IntakeReport report = server.deliver(records, patience);
    if (answersLost) {
      throw new OperationFailedException("no answer from the server");
    }
    requests++;
    fragments += report.applied() + report.repeated() + report.rejected();
    return report;
  }
}
