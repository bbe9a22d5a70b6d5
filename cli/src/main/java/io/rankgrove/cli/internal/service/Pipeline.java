package io.rankgrove.cli.internal.service;

import io.rankgrove.cli.internal.ingest.KafkaIntake;
import io.rankgrove.merge.internal.Merger;
import io.rankgrove.merge.internal.MergerSettings;
import io.rankgrove.merge.internal.NotReadyException;
import io.rankgrove.merge.internal.topology.MergeListener;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.JobData;
import io.rankgrove.query.internal.http.Intake;
import io.rankgrove.query.internal.http.IntakeReport;
import io.rankgrove.query.internal.http.Jobs;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.internal.InputRecords;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The merger and the way to it, as the HTTP API sees them. The API may ask before they exist. */
final class Pipeline implements Jobs, Intake, AutoCloseable {
  private volatile @Nullable Started started;
  private @Nullable KafkaIntake intake;

  private record Started(String bootstrap, Merger merger) {}

  void start(String bootstrap, Path stateDirectory, ServiceSettings settings) {
    started =
        new Started(
            bootstrap,
            Merger.start(
                new MergerSettings(
                    KafkaSettings.of(bootstrap),
                    stateDirectory,
                    settings.limits(),
                    settings.stallAfter(),
                    settings.partitions(),
                    /* ownBroker= */ settings.outsideBootstrap() == null,
                    /* peers= */ null,
                    /* standbyReplicas= */ 0,
                    MergerSettings.DEFAULT_STORE_MEMORY_BYTES,
                    MergeListener.NONE)));
  }

  String bootstrap() {
    return started().bootstrap();
  }

  Merger merger() {
    return started().merger();
  }

  @Override
  public boolean isReady() {
    return started != null && merger().isReady();
  }

  @Override
  public List<JobStatus> list() {
    return merger().jobs();
  }

  @Override
  public Optional<JobStatus> status(String job) {
    return merger().status(job);
  }

  @Override
  public JobData data(String job) {
    return merger().job(job);
  }

  @Override
  public boolean delete(String job, Duration timeout) {
    return intake().deliver(InputRecords.deletion(job), timeout).pending() == 0;
  }

  @Override
  public IntakeReport deliver(byte[] records, Duration patience) {
    return intake().deliver(records, patience);
  }

  @Override
  public synchronized void close() {
    if (intake != null) {
      intake.close();
    }
    if (started != null) {
      merger().close();
    }
  }

  /** Connects on first use, which keeps it off the path to readiness. */
  private synchronized KafkaIntake intake() {
    if (intake == null) {
      intake = KafkaIntake.connect(bootstrap());
    }
    return intake;
  }

  private Started started() {
    Started now = started;
    if (now == null) {
      throw new NotReadyException("the server is starting; try again in a moment");
    }
    return now;
  }
}
