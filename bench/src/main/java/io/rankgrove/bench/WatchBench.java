package io.rankgrove.bench;

import io.rankgrove.bench.part.BenchSection;
import io.rankgrove.bench.part.Figure;
import io.rankgrove.cli.internal.TemporaryDirectory;
import io.rankgrove.cli.internal.Terminal;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.intake.watch.Watch;
import io.rankgrove.model.Fragment;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.remote.ApiClient;
import io.rankgrove.remote.JobsClient;
import io.rankgrove.schemas.FragmentCodec;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.SpoolFormat;
import io.rankgrove.server.Service;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One watch behind 512 writers that each flush once a second, spread evenly over that second. */
final class WatchBench implements BenchSection {
  private static final int WRITERS = 512;
  private static final int NODES = 100;
  private static final int WARM_UP_ROUNDS = 4;
  private static final int MEASURED_ROUNDS = 8;
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  @Override
  public List<Figure> run(Consumer<String> progress) throws IOException, InterruptedException {
    progress.accept("starting a broker and a merger");
    try (TemporaryDirectory data = TemporaryDirectory.create("rankgrove-bench");
        TemporaryDirectory spool = TemporaryDirectory.create("rankgrove-bench");
        Service service = Service.startOnFreePorts(data.path())) {
      progress.accept("following " + WRITERS + " writers");
      Workload workload = new Workload(WorkloadSpec.of(WRITERS, NODES));
      Lags lags = new Lags(new JobsClient(new ApiClient(service.url())));
      OutputStream nowhere = OutputStream.nullOutputStream();
      Watch watch =
          new Watch(
              new Watch.Settings(spool.path(), null, ReadOptions.DEFAULT, TIMEOUT),
              lags,
              InstantSource.system(),
              new Terminal(InputStream.nullInputStream(), nowhere, nowhere, Map.of(), false));
      CompletableFuture<Void> written =
          CompletableFuture.runAsync(
              () -> write(workload, spool.path()), task -> new Thread(task).start());
      ThreadMXBean threads = ManagementFactory.getThreadMXBean();
      long cpuBeforeNs = threads.getCurrentThreadCpuTime();
      watch.follow(INTERVAL, written);
      double cpuMs = (threads.getCurrentThreadCpuTime() - cpuBeforeNs) / 1e6;
      workload.check(service.merger()::job, 0);
      return lags.figures(cpuMs / (WARM_UP_ROUNDS + MEASURED_ROUNDS));
    }
  }

  private static void write(Workload workload, Path spool) {
    SendSchedule pace = new SendSchedule(INTERVAL, WRITERS);
    for (int round = 0; round < WARM_UP_ROUNDS + MEASURED_ROUNDS; round++) {
      workload.nextRound(fragment -> append(pace.whenDue(fragment), spool));
    }
  }

  private static void append(Fragment fragment, Path spool) {
    Path segment = spool.resolve(new SpoolFormat.Name("r" + fragment.rank(), 0).fileName());
    try {
      if (fragment.sequence() == 0) {
        Files.write(segment, SpoolFormat.magic());
      }
      Files.write(
          segment, SpoolFormat.frames(InputRecords.of(fragment)), StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Notes how long after its flush each fragment could be queried. */
  private static final class Lags implements Intake {
    private final Intake server;
    private final List<Long> lagsMs = new ArrayList<>();
    private long bytes;

    Lags(Intake server) {
      this.server = server;
    }

    @Override
    public IntakeReport deliver(byte[] records, Duration patience) throws InterruptedException {
      IntakeReport report = server.deliver(records, patience);
      long nowMs = System.currentTimeMillis();
      if (report.pending() > 0) {
        throw new IllegalStateException("the merger did not answer in time");
      }
      for (ByteBuffer rest = ByteBuffer.wrap(records); rest.hasRemaining(); ) {
        byte[] record = InputRecords.next(rest);
        Fragment fragment = FragmentCodec.decode(record);
        if (fragment.sequence() >= WARM_UP_ROUNDS) {
          lagsMs.add(nowMs - TimeUnit.NANOSECONDS.toMillis(fragment.endNs()));
          bytes += record.length;
        }
      }
      return report;
    }

    List<Figure> figures(double cpuMsPerSecond) {
      Collections.sort(lagsMs);
      double medianMs = (double) lagsMs.get(lagsMs.size() / 2);
      double longestMs = (double) Collections.max(lagsMs);
      String lag = "From a flush until it is merged, ";
      return List.of(
          new Figure("watch.writers", "Writers of one watch", WRITERS, ""),
          new Figure("watch.mbPerSecond", "They write", bytes / 1e6 / MEASURED_ROUNDS, "MB/s"),
          new Figure("watch.cpuMsPerSecond", "CPU time of the watch", cpuMsPerSecond, "ms/s"),
          new Figure("watch.medianLagMs", lag + "median", medianMs, "ms"),
          new Figure("watch.longestLagMs", lag + "longest", longestMs, "ms"));
    }
  }
}
