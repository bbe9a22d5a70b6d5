package io.rankgrove.server.alerts;

import io.rankgrove.merge.internal.NoSuchJobException;
import io.rankgrove.merge.internal.topology.NotReadyException;
import io.rankgrove.merge.internal.topology.WatchedJob;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.alerts.Alert;
import io.rankgrove.model.internal.alerts.AlertThresholds;
import io.rankgrove.model.internal.alerts.JobFigures;
import io.rankgrove.model.internal.alerts.JobWatch;
import io.rankgrove.server.json.AlertList;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks at one job for the {@link Watcher}, and hands its alerts to the job's task. One thread at a
 * time looks; the other methods are for any.
 */
final class JobLookout {

  private static final Logger LOG = LoggerFactory.getLogger(JobLookout.class);

  /** A job that has stopped is watched for so long, so that its state is scraped. */
  private static final Duration LINGER = Duration.ofMinutes(10);

  /** A record that is written this long after the job's newest data was not sent by a rank. */
  private static final long RESTORED_AFTER_MS = 2_000;

  private final WatchedJob job;
  private final WatchedJobs jobs;
  private final AlertThresholds thresholds;
  private final InstantSource clock;
  private final AtomicLong unreachableUntilMs = new AtomicLong();
  private @Nullable JobWatch watch;
  private Map<String, Alert> stored = Map.of();
  private String lastFailure = "";
  private volatile JobSeries.@Nullable Sample sample;
  private volatile long quietAtMs = -1;

  JobLookout(WatchedJob job, WatchedJobs jobs, AlertThresholds thresholds, InstantSource clock) {
    this.clock = clock;
    this.job = job;
    this.jobs = jobs;
    this.thresholds = thresholds;
  }

  WatchedJob job() {
    return job;
  }

  /** As of the latest look. */
  Optional<JobSeries.Sample> sample() {
    return Optional.ofNullable(sample);
  }

  /**
   * Whether the job has stopped, and nothing has come of it since a look that left nothing open.
   */
  boolean isQuiet() {
    return quietAtMs >= job.updatedMs();
  }

  /** Whether the merger was behind at the latest look. */
  boolean sawBacklog() {
    return sample().filter(it -> it.figures().status().mergerBehindMs() > 0).isPresent();
  }

  /** The job's ranks may have been unable to send until now. */
  void wasUnreachable() {
    unreachableUntilMs.set(clock.millis());
  }

  /** Throws nothing. */
  void look() {
    try {
      watch = watch == null ? begin() : watch;
      if (watch != null) {
        lookWith(watch);
      }
    } catch (NoSuchJobException deleted) {
      job.release(job.updatedMs());
    } catch (NotReadyException e) {
      wasUnreachable();
    } catch (RuntimeException | OutOfMemoryError e) {
      if (!e.toString().equals(lastFailure) && !job.isOver()) {
        LOG.warn("Job '{}' could not be watched; trying again", job.name(), e);
      }
      lastFailure = e.toString();
    }
  }

  /** Null, with the job released, if no rank is behind it: it is a saved job, or was rejected. */
  private @Nullable JobWatch begin() {
    long writtenMs = jobs.writtenMs(job.name()).orElse(0L);
    JobStatus status =
        jobs.status(job.name()).orElseThrow(() -> new NoSuchJobException(job.name()));
    List<Alert> earlier = job.earlierAlerts().stream().map(AlertList.Entry::decode).toList();
    if (earlier.isEmpty()
        && (status.ranks().isEmpty() || writtenMs - status.updatedMs() > RESTORED_AFTER_MS)) {
      job.release(status.updatedMs());
      return null;
    }
    stored = byId(earlier);
    return new JobWatch(jobs.data(job.name()), thresholds, earlier, clock);
  }

  private void lookWith(JobWatch watch) {
    watch.unreachableUntil(unreachableUntilMs.get());
    watch.look();
    store(watch.alerts());

    JobFigures figures = watch.figures().orElseThrow();
    List<Alert> open = watch.alerts().stream().filter(Alert::isOpen).toList();
    sample = new JobSeries.Sample(figures, open, job.topPaths());
    JobStatus status = figures.status();
    boolean isQuiet = watch.isSettled() && !status.state().isSending();
    quietAtMs = isQuiet ? status.updatedMs() : -1;
    long quietMs = status.mergedUntilMs() - status.updatedMs();
    if (isQuiet
        && (status.state() == JobState.COMPLETE
            || quietMs > LINGER.plus(thresholds.silentAfter()).toMillis())) {
      job.release(status.updatedMs());
    }
  }

  /** By comparison, so that what a failed look has found is not lost. */
  private void store(List<Alert> alerts) {
    Map<String, Alert> before = stored;
    stored = byId(alerts);
    alerts.stream()
        .filter(alert -> !alert.equals(before.get(alert.id())))
        .forEach(alert -> job.put(alert.id(), AlertList.Entry.of(alert).encode()));
    before.keySet().stream().filter(id -> !stored.containsKey(id)).forEach(id -> job.put(id, null));
  }

  private static Map<String, Alert> byId(List<Alert> alerts) {
    return alerts.stream().collect(Collectors.toMap(Alert::id, alert -> alert));
  }
}
