package io.rankgrove.server.pressure;

import io.rankgrove.server.pressure.OverloadedException.Shortage;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * A few places for each job, so that no job takes all of a shared {@link Capacity}. Thread-safe.
 */
public final class JobPlaces {
  /** All ranks of a job may upload at once, and those that wait here hold up no other job. */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final int placesPerJob;
  private final Map<String, Line> lines = new HashMap<>();

  public JobPlaces(int placesPerJob) {
    this.placesPerJob = placesPerJob;
  }

  /** Starts the work once the job has a place, which it holds until the work ends. */
  public <T> CompletableFuture<T> run(String job, Supplier<CompletableFuture<T>> work) {
    return Futures.using(
        CompletableFuture.completedFuture(join(job)),
        line -> Futures.using(line.places.claim(1), place -> work.get()));
  }

  private synchronized Line join(String job) {
    Line line = lines.computeIfAbsent(job, Line::new);
    line.requests++;
    return line;
  }

  /** The requests of one job that run or wait. */
  private final class Line implements Futures.Resource {
    final String job;
    final Capacity places;
    int requests;

    Line(String job) {
      this.job = job;
      places =
          new Capacity(
              placesPerJob,
              PATIENCE,
              () ->
                  new OverloadedException(
                      Shortage.BUSY,
                      "earlier uploads to job '%s' are not done; send it again soon"
                          .formatted(job)));
    }

    @Override
    public void close() {
      synchronized (JobPlaces.this) {
        if (--requests == 0) {
          lines.remove(job);
        }
      }
    }
  }
}
