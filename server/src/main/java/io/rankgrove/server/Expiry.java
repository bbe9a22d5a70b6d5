package io.rankgrove.server;

import io.rankgrove.merge.internal.Merger;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.catalog.ListedJob;
import io.rankgrove.server.access.DeletionLog;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the jobs that have been quiet for too long, unless they are pinned. */
final class Expiry implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Expiry.class);
  private static final long LONGEST_INTERVAL_MS = 60_000;

  /** Jobs that could not send while the server was away get this long to do so. */
  private static final long LONGEST_GRACE_MS = 300_000;

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Pipeline pipeline;
  private final long quietMs;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

  @SuppressWarnings("FutureReturnValueIgnored") // A sweep catches what it throws.
  Expiry(Pipeline pipeline, Duration quiet) {
    this.pipeline = pipeline;
    quietMs = quiet.toMillis();
    timer.scheduleWithFixedDelay(
        this::sweep,
        Math.min(quietMs, LONGEST_GRACE_MS),
        Math.min(quietMs / 4 + 1, LONGEST_INTERVAL_MS),
        TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private void sweep() {
    try {
      Merger merger = pipeline.merger();
      if (!merger.isFirstInstance()) {
        return;
      }
      for (ListedJob listed : pipeline.list("")) {
        JobStatus job = listed.status();
        // A job whose fragments are waiting to be merged only looks quiet.
        if (isDue(job)
            && !isNewHere(job, merger)
            && awaitBacklogAndPins(merger)
            && pipeline.status(job.job()).filter(this::isDue).isPresent()) {
          DeletionLog.expired(job.job(), Duration.ofMillis(job.ageMs()));
          pipeline.delete(job.job(), PATIENCE).join();
        }
      }
    } catch (InterruptedException closed) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException e) {
      LOG.warn("Jobs could not be expired just now: {}", e.toString());
    }
  }

  /** A pin goes through the topic twice: as a request, and as the decision on it. */
  private static boolean awaitBacklogAndPins(Merger merger) throws InterruptedException {
    boolean areRequestsMerged = merger.awaitCaughtUp(PATIENCE);
    return areRequestsMerged && merger.awaitCaughtUp(PATIENCE);
  }

  /** A job that was restored is as old as its run, but must stay as long as a new one. */
  private boolean isNewHere(JobStatus job, Merger merger) {
    return merger.writtenMs(job.sentAs()).orElse(0L) > System.currentTimeMillis() - quietMs;
  }

  private boolean isDue(JobStatus job) {
    return job.ageMs() >= quietMs && !job.pinned();
  }
}
