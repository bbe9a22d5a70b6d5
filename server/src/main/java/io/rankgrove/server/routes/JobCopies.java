package io.rankgrove.server.routes;

import io.rankgrove.model.JobStatus;
import io.rankgrove.server.backend.Backend;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.server.pressure.Futures;
import io.rankgrove.server.pressure.OverloadedException;
import io.rankgrove.server.pressure.OverloadedException.Shortage;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * Jobs as they were at one moment, for a paused page whose job is too large to send along with each
 * question. Thread-safe.
 */
public final class JobCopies {
  static final String SOURCE = "copy:";

  private static final int MOST_COPIES = 8;
  private static final Duration IN_USE_FOR = Duration.ofMinutes(5);
  private static final Duration LIFETIME = Duration.ofHours(12);
  private static final Duration REVIEW_INTERVAL = Duration.ofMinutes(1);

  /** A job is known by the name that it was sent under, which a renaming leaves. */
  private record Kept(String id, JobCopy copy, String sentAs, long madeNs, long usedNs) {}

  private final Backend backend;
  private final LongSupplier clockNs;
  private final Map<String, Kept> copies = new ConcurrentHashMap<>();

  public JobCopies(Backend backend, LongSupplier clockNs) {
    this.backend = backend;
    this.clockNs = clockNs;
  }

  /** Returns the copy's id. */
  String add(JobStatus job) throws IOException {
    // A refusal comes before the work, if it can.
    makeRoom().ifPresent(JobCopy::close);
    JobCopy copy =
        new JobCopy(backend.jobs().data(job.job()), backend.spill().disk(), backend.limits());
    String id = UUID.randomUUID().toString();
    Optional<JobCopy> unwanted = Optional.of(copy);
    try {
      synchronized (this) {
        unwanted = makeRoom();
        long now = clockNs.getAsLong();
        copies.put(id, new Kept(id, copy, job.sentAs(), now, now));
      }
    } finally {
      unwanted.ifPresent(JobCopy::close);
    }
    Futures.after(REVIEW_INTERVAL, () -> review(id));
    return id;
  }

  JobCopy find(String id) {
    Kept kept =
        copies.computeIfPresent(
            id, (key, old) -> new Kept(id, old.copy, old.sentAs, old.madeNs, clockNs.getAsLong()));
    if (kept == null) {
      throw JobCopy.gone();
    }
    return kept.copy;
  }

  void remove(String id) {
    Kept kept = copies.remove(id);
    if (kept != null) {
      kept.copy.close();
    }
  }

  /** Drops the copies of a job that is about to be deleted. */
  void removeAllOf(String job) {
    if (!copies.isEmpty()) {
      String sentAs = backend.jobs().status(job).map(JobStatus::sentAs).orElse(job);
      List.copyOf(copies.values()).stream()
          .filter(kept -> kept.sentAs.equals(sentAs))
          .forEach(kept -> remove(kept.id));
    }
  }

  /** A job may also expire, or be deleted through another instance. */
  void review(String id) {
    Kept kept = copies.get(id);
    if (kept == null) {
      return;
    }
    // First, since the lookup fails while the stores are away.
    Futures.after(REVIEW_INTERVAL, () -> review(id));
    Jobs jobs = backend.jobs();
    if (clockNs.getAsLong() - kept.madeNs > LIFETIME.toNanos()
        || jobs.status(jobs.newNames().getOrDefault(kept.sentAs, kept.sentAs)).isEmpty()) {
      remove(id);
    }
  }

  /** Returns the copy that gave way, which the caller closes outside the lock. */
  private synchronized Optional<JobCopy> makeRoom() {
    List<Kept> all = copies.values().stream().sorted(Comparator.comparing(Kept::usedNs)).toList();
    if (all.size() < MOST_COPIES) {
      return Optional.empty();
    }
    if (clockNs.getAsLong() - all.get(0).usedNs < IN_USE_FOR.toNanos()) {
      throw new OverloadedException(
          Shortage.BUSY,
          "the server's %s copies of jobs are all in use; resume a paused page, or ask again in %s minutes"
              .formatted(MOST_COPIES, IN_USE_FOR.toMinutes()));
    }
    return Optional.ofNullable(copies.remove(all.get(0).id)).map(Kept::copy);
  }
}
