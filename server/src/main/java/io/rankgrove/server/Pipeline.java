package io.rankgrove.server;

import io.rankgrove.client.internal.Rejections;
import io.rankgrove.client.internal.UnmergedJobs;
import io.rankgrove.intake.KafkaIntake;
import io.rankgrove.intake.Submission;
import io.rankgrove.merge.internal.Merger;
import io.rankgrove.merge.internal.MergerSettings;
import io.rankgrove.merge.internal.topology.NotReadyException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.alerts.Alert;
import io.rankgrove.model.internal.catalog.ListedJob;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.schemas.Rejection;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.server.alerts.Alerting;
import io.rankgrove.server.alerts.WatchedJobs;
import io.rankgrove.server.backend.ClusterAccess;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.server.pressure.PacedIntake;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The merger and the way to it, as the HTTP API sees them. The API may ask before they exist. */
final class Pipeline implements Jobs, PacedIntake.Topic, ClusterAccess, AutoCloseable {
  private volatile @Nullable Started started;
  private volatile String waitingFor = "the server is starting; try again in a moment";
  private volatile @Nullable KafkaIntake intake;

  private record Started(
      KafkaSettings kafka, String advertisedBootstrap, Merger merger, Alerting alerting) {}

  /** Takes over the alerting, which is the watcher of those settings. */
  void start(MergerSettings settings, String advertisedBootstrap, Alerting alerting) {
    try {
      started =
          new Started(settings.kafka(), advertisedBootstrap, Merger.start(settings), alerting);
    } catch (RuntimeException e) {
      alerting.close();
      throw e;
    }
  }

  /** Says why it cannot be started yet. */
  void waitFor(String reason) {
    waitingFor = reason;
  }

  boolean isStarted() {
    return started != null;
  }

  Merger merger() {
    return started().merger();
  }

  long backlog() {
    return isStarted() ? merger().backlog() : 0;
  }

  @Override
  public KafkaAddress kafka() {
    return new KafkaAddress(started().advertisedBootstrap(), started().kafka().topics().prefix());
  }

  @Override
  public Optional<String> whyNotReady() {
    return isStarted() ? merger().whyNotReady() : Optional.of(waitingFor);
  }

  @Override
  public List<Rejection> rejections(Predicate<Rejection> wanted, int count) {
    return Rejections.latest(withTopics(), wanted, count);
  }

  @Override
  public List<Alert> alerts(Predicate<Alert> wanted, int count) throws InterruptedException {
    return started().alerting().latest(wanted, count);
  }

  @Override
  public void refused(String job) {
    if (isStarted()) {
      started().alerting().refused(job);
    }
  }

  /**
   * The watcher knows a job by the name that it was sent under, so a rename does not disturb it.
   */
  WatchedJobs watched() {
    return new WatchedJobs() {
      @Override
      public Optional<JobStatus> status(String job) {
        return merger().status(job);
      }

      @Override
      public JobData data(String job) {
        return merger().job(job);
      }

      @Override
      public Optional<Long> writtenMs(String job) {
        return merger().writtenMs(job);
      }
    };
  }

  @Override
  public void answerPeer(byte[] request, OutputStream reply) throws IOException {
    merger().answer(request, reply);
  }

  @Override
  public List<ListedJob> list(String prefix) {
    return merger().catalog().list(prefix);
  }

  @Override
  public Optional<JobStatus> status(String job) {
    return merger().catalog().status(job);
  }

  @Override
  public JobData data(String job) {
    return merger().catalog().data(job);
  }

  @Override
  public CompletableFuture<Boolean> whenMerged(Duration timeout) {
    return merger().catchUp().within(timeout);
  }

  @Override
  public Optional<Set<String>> unmerged(Duration timeout) throws InterruptedException {
    Map<String, String> names = newNames();
    return UnmergedJobs.read(withTopics(), merger().catchUp().merged(), timeout)
        .map(
            sent ->
                sent.stream().map(job -> names.getOrDefault(job, job)).collect(Collectors.toSet()));
  }

  @Override
  public Map<String, String> newNames() {
    try {
      return merger().catalog().newNames();
    } catch (NotReadyException e) {
      return Map.of();
    }
  }

  @Override
  public CompletableFuture<Boolean> delete(String job, Duration timeout) {
    return submit(List.of(InputRecords.deletion(job)), timeout)
        .report()
        .thenApply(report -> report.requireNoRejection().pending() == 0);
  }

  @Override
  public Submission submit(List<byte[]> records, Duration patience) {
    return intake().submit(records, patience);
  }

  @Override
  public synchronized void close() {
    if (intake != null) {
      intake.close();
    }
    if (started != null) {
      started().alerting().close();
      merger().close();
    }
  }

  /** Connects on first use, which keeps it off the path to readiness. */
  private KafkaIntake intake() {
    KafkaSettings kafka = withTopics();
    if (merger().isKafkaAway()) {
      // At once, so that senders keep their data and no thread waits for a time-out.
      throw new NotReadyException(
          "Kafka at " + kafka.bootstrap() + " does not answer; try again once it does");
    }
    synchronized (this) {
      if (intake == null) {
        intake = KafkaIntake.connect(kafka);
      }
      return intake;
    }
  }

  KafkaSettings withTopics() {
    if (!merger().topicsCreated().isDone()) {
      throw new NotReadyException(merger().whyNotReady().orElse(waitingFor));
    }
    return started().kafka();
  }

  private Started started() {
    Started now = started;
    if (now == null) {
      throw new NotReadyException(waitingFor);
    }
    return now;
  }
}
