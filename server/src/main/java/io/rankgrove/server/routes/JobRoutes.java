package io.rankgrove.server.routes;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.rankgrove.model.JobStatus;
import io.rankgrove.server.access.DeletionLog;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Lists, describes and deletes jobs. */
public final class JobRoutes implements Routes {
  private static final Option<Boolean> RANKS =
      Option.flag("ranks", "Whether to describe each rank (default: true).");

  private static final Option<Boolean> WAIT =
      Option.flag(
          "wait",
          "If the name stands for its latest run, first let the merger catch up, since a later run may be waiting. The status is 202 if the timeout passes first.");
  private static final List<Option<?>> STATUS_OPTIONS = List.of(RANKS, WAIT, Requests.TIMEOUT);

  private final Jobs jobs;

  public JobRoutes(Jobs jobs) {
    this.jobs = jobs;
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
    document.addOptions(Requests.JOB_PATH, "get", STATUS_OPTIONS);
    document.addOptions(Requests.JOB_PATH, "delete", List.of(Requests.TIMEOUT));
  }

  private void list(Context request) {
    Requests.arguments(request, List.of());
    request.json(
        new JobSummary.Listing(
            jobs.list("").stream().map(job -> JobSummary.of(job, false)).toList()));
  }

  private void status(Context request) throws InterruptedException {
    Arguments given = Requests.arguments(request, STATUS_OPTIONS);
    Duration patience = Requests.patience(given, WAIT);
    String name = request.pathParam("name");
    JobFinder finder = new JobFinder(jobs);
    if (given.has(WAIT) && !finder.awaitLaterRuns(name, patience)) {
      request.status(HttpStatus.ACCEPTED);
    }
    request.json(JobSummary.of(finder.one(name), given.get(RANKS).orElse(true)));
  }

  private void delete(Context request) {
    Duration timeout = Requests.timeout(Requests.arguments(request, List.of(Requests.TIMEOUT)));
    boolean done = true;
    for (JobStatus job : new JobFinder(jobs).toDelete(request.pathParam("name"))) {
      DeletionLog.requested(job.job(), request);
      // An absent merger is waited for only once.
      done &= jobs.delete(job.job(), done ? timeout : Duration.ZERO);
    }
    request.status(done ? HttpStatus.NO_CONTENT : HttpStatus.ACCEPTED);
  }
}
