package io.rankgrove.server.alerts;

import io.rankgrove.client.internal.KafkaClients;
import io.rankgrove.merge.internal.topology.JobWatcher;
import io.rankgrove.merge.internal.topology.WatchedJob;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.alerts.Alert;
import io.rankgrove.schemas.KafkaSettings;
import io.rankgrove.server.backend.ServerMetrics;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * One instance's part in alerting. Thread-safe.
 *
 * <pre>
 * publishing task ─▶ Watcher ─▶ publishing task ─▶ topic ─▶ AlertLog ─▶ API, the state hung
 *                       └─▶ JobSeries                └────▶ Webhook
 * </pre>
 */
public final class Alerting implements JobWatcher, AutoCloseable {

  private final AlertSettings settings;
  private final WatchedJobs jobs;
  private final Watcher watcher;
  private final AlertLog log = new AlertLog();
  private final List<ConsumerThread> consumers = new ArrayList<>();

  /** Starts its threads. The supplier refuses as not ready until the topics exist. */
  public Alerting(
      AlertSettings settings,
      WatchedJobs jobs,
      Supplier<KafkaSettings> kafka,
      ServerMetrics metrics) {
    this.settings = settings;
    this.jobs = jobs;
    watcher = new Watcher(metrics.registry());
    JobSeries series = new JobSeries(metrics.registry());
    metrics.beforeEachScrape(() -> series.show(samples()));
    consumers.add(
        new ConsumerThread(
            "rankgrove-alerts",
            () -> KafkaClients.consumerOf(kafka.get(), kafka.get().topics().alerts()),
            log::follow));
    if (settings.webhook() != null) {
      Webhook webhook = new Webhook(settings.webhook(), metrics.registry());
      consumers.add(
          new ConsumerThread(
              "rankgrove-webhook", () -> Webhook.connect(kafka.get()), webhook::follow));
    }
  }

  @Override
  public void watch(WatchedJob job) {
    watcher.add(new JobLookout(job, jobs, settings.thresholds(), InstantSource.system()));
  }

  @Override
  public JobStatus judge(JobStatus status) {
    return log.openHangOf(status.job()).map(hang -> status.hung(hang.message())).orElse(status);
  }

  /** The alerts of all instances that are wanted, the latest news first. */
  public List<Alert> latest(Predicate<Alert> wanted, int count) throws InterruptedException {
    return log.latest(wanted, count);
  }

  /** This instance has turned data of the job away, so its ranks are not silent by themselves. */
  public void refused(String job) {
    watcher.refused(job);
  }

  @Override
  public void close() {
    watcher.close();
    consumers.forEach(ConsumerThread::close);
  }

  private List<JobSeries.Sample> samples() {
    return watcher.lookouts().stream().flatMap(lookout -> lookout.sample().stream()).toList();
  }
}
