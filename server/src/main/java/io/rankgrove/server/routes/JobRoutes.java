package io.rankgrove.server.routes;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.rankgrove.server.backend.Jobs;

/** Lists, describes and deletes jobs. */
public final class JobRoutes implements Routes {
  private final Jobs jobs;

  public JobRoutes(Jobs jobs) {
    this.jobs = jobs;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get("/api/v1/jobs", this::list);
    routes.get(Requests.JOB_PATH, this::describe);
    routes.delete(Requests.JOB_PATH, this::delete);
  }

  private void list(Context request) {
    request.json(
        new JobSummary.Listing(
            jobs.list().stream().map(job -> JobSummary.of(job, false)).toList()));
  }

  private void describe(Context request) {
    request.json(JobSummary.of(Requests.job(request, jobs), Requests.flag(request, "ranks", true)));
  }

  private void delete(Context request) {
    boolean done = jobs.delete(Requests.job(request, jobs).job(), Requests.timeout(request));
    request.status(done ? HttpStatus.NO_CONTENT : HttpStatus.ACCEPTED);
  }
}
