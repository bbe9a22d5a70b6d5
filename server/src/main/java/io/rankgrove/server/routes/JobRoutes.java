package io.rankgrove.server.routes;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.http.ServiceUnavailableResponse;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.server.access.DeletionLog;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.server.listing.JobListQuery;
import io.rankgrove.server.pressure.Capacity;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.source.SourceNames;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;

/** Lists, describes and deletes jobs. */
public final class JobRoutes implements Routes {
  private static final Option<Boolean> RANKS =
      Option.flag("ranks", "Whether to describe each rank (default: true).");

  private static final Option<Boolean> WAIT =
      Option.flag(
          "wait",
          "If the name stands for its latest run, first let the merger catch up, since a later run may be waiting. The status is 202 if the timeout passes first.");
  private static final List<Option<?>> STATUS_OPTIONS = List.of(RANKS, WAIT, Requests.TIMEOUT);

  private static final int LOOKUPS_AT_ONCE = 32;
  private static final int DELETIONS_AT_ONCE = 8;

  /** After this long, a deletion reads the backlog instead of waiting until it is merged. */
  private static final Duration BACKLOG_PATIENCE = Duration.ofSeconds(2);

  private static final Duration LEAST_READING_TIME = Duration.ofSeconds(10);

  /** A lookup blocks while partitions move, and on other instances. */
  private final Capacity lookups =
      new Capacity(LOOKUPS_AT_ONCE, "the server is slow to look up jobs; ask again soon");

  private final Capacity deletions =
      new Capacity(
          DELETIONS_AT_ONCE,
          Duration.ofMinutes(1),
          () -> new ServiceUnavailableResponse("earlier deletions are stuck; ask again soon"));

  private final Jobs jobs;
  private final JobCopies copies;

  /** One that is on its way, and whose wait for the merger holds no place. */
  private record Deletion(CompletableFuture<Boolean> inTime) {}

  public JobRoutes(Jobs jobs, JobCopies copies) {
    this.jobs = jobs;
    this.copies = copies;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get("/api/v1/jobs", this::list);
    routes.get(Requests.JOB_PATH, this::status);
    routes.delete(Requests.JOB_PATH, this::delete);
  }

  @Override
  public void describe(OpenApiDocument document) throws IOException {
    Routes.super.describe(document);
    document.addOptions("/api/v1/jobs", "get", JobListQuery.OPTIONS);
    document.addOptions(Requests.JOB_PATH, "get", STATUS_OPTIONS);
    document.addOptions(Requests.JOB_PATH, "delete", List.of(Requests.TIMEOUT));
  }

  private void list(Context request) {
    JobListQuery query = new JobListQuery(Requests.query(request), CallerWording.of(request));
    Replies.after(request, () -> lookups.run(() -> request.json(query.answer(jobs))));
  }

  private void status(Context request) {
    Arguments given = Requests.arguments(request, STATUS_OPTIONS);
    Duration patience = Requests.patience(given, WAIT);
    String name = request.pathParam("name");
    Callable<Context> describe =
        () ->
            request.json(
                JobSummary.of(
                    new JobFinder(jobs).withEveryRank(name), given.get(RANKS).orElse(true)));
    Replies.after(
        request,
        () ->
            (given.has(WAIT) ? whenLatestIsKnown(name, patience) : completedFuture(true))
                .thenAccept(known -> request.status(known ? HttpStatus.OK : HttpStatus.ACCEPTED))
                .thenCompose(unused -> lookups.run(describe)));
  }

  /** Which run is the latest is known only once the backlog is merged. */
  private CompletableFuture<Boolean> whenLatestIsKnown(String name, Duration patience) {
    return lookups
        .run(() -> new JobFinder(jobs).find(name))
        .thenCompose(
            found ->
                found.stream().anyMatch(job -> JobFinder.isChosenByOrder(name, job))
                    ? jobs.whenMerged(patience)
                    : completedFuture(true));
  }

  /** What has been acknowledged is part of a job, whether or not it is merged. */
  private void delete(Context request) {
    Duration timeout = Requests.timeout(Requests.arguments(request, List.of(Requests.TIMEOUT)));
    String name = SourceNames.checked(request.pathParam("name"));
    Duration patience =
        JobSelector.needsMoreThanNames(name)
            ? timeout
            : Collections.min(List.of(timeout, BACKLOG_PATIENCE));
    Replies.after(
        request,
        () ->
            jobs.whenMerged(patience)
                .thenCompose(merged -> deletions.run(() -> delete(request, name, merged, timeout)))
                .thenCompose(Deletion::inTime)
                .thenAccept(
                    done -> request.status(done ? HttpStatus.NO_CONTENT : HttpStatus.ACCEPTED)));
  }

  private Deletion delete(Context request, String name, boolean merged, Duration timeout)
      throws InterruptedException {
    // The backlog is read first, so that a job which leaves it meanwhile is among the merged.
    boolean isKnown = merged || (JobFinder.namesOneJob(name) && jobs.status(name).isPresent());
    Set<String> unmerged = isKnown ? Set.of() : readBacklog(timeout);
    String prefix = new JobSelector(name, List.of()).prefix();
    if (JobSelector.needsMoreThanNames(name)
        && !unmerged.contains(name)
        && unmerged.stream()
            .anyMatch(job -> job.startsWith(prefix) && jobs.status(job).isEmpty())) {
      throw new ServiceUnavailableResponse(
          "nothing was deleted: which runs '%s' means depends on one that is not merged yet; name the run, or try again once the merger has caught up"
              .formatted(name));
    }
    CompletableFuture<Boolean> done = completedFuture(true);
    for (String job : new JobFinder(jobs).toDelete(name, unmerged)) {
      DeletionLog.requested(job, request);
      copies.removeAllOf(job);
      done = done.thenCombine(jobs.delete(job, timeout), Boolean::logicalAnd);
    }
    return new Deletion(done);
  }

  private Set<String> readBacklog(Duration timeout) throws InterruptedException {
    return jobs.unmerged(Collections.max(List.of(timeout, LEAST_READING_TIME)))
        .orElseThrow(
            () ->
                new ServiceUnavailableResponse(
                    "nothing was deleted: the merger's backlog is too long to search for the job in time; allow a longer timeout, or try again once the merger has caught up"));
  }
}
