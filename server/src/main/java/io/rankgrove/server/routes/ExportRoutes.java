package io.rankgrove.server.routes;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import io.javalin.http.ServiceUnavailableResponse;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.schemas.internal.SavedJobFile;
import io.rankgrove.server.access.Permission;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.server.pressure.Capacity;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Streams a job as the file of a saved job, or keeps that as one of the {@link JobCopies}. */
public final class ExportRoutes implements Routes {
  /** An export takes as long as its job is large, so it is bounded here and not as a query. */
  private static final int AT_ONCE = 4;

  private final Jobs jobs;
  private final JobCopies copies;
  private final Capacity exports =
      new Capacity(AT_ONCE, "the server is exporting " + AT_ONCE + " jobs already; ask again soon");

  public ExportRoutes(Jobs jobs, JobCopies copies) {
    this.copies = copies;
    this.jobs = jobs;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get(Requests.JOB_PATH + "/export", this::export);
    routes.post(Requests.JOB_PATH + "/copies", this::copy, Permission.READ);
    routes.delete("/api/v1/copies/{id}", this::dropCopy, Permission.READ);
  }

  private void copy(Context request) {
    Requests.arguments(request, List.of());
    Callable<String> copying = () -> copies.add(new JobFinder(jobs).one(request.pathParam("name")));
    Replies.after(
        request, () -> exports.run(copying).thenAccept(id -> request.json(Map.of("id", id))));
  }

  private void dropCopy(Context request) {
    Requests.arguments(request, List.of());
    copies.remove(request.pathParam("id"));
    request.status(HttpStatus.NO_CONTENT);
  }

  private void export(Context request) {
    Requests.arguments(request, List.of());
    // Whoever saves a job may delete it next, with what was still waiting to be merged.
    Replies.after(
        request,
        () ->
            jobs.whenMerged(Requests.DEFAULT_TIMEOUT)
                .thenCompose(merged -> exports.run(() -> write(request, merged))));
  }

  private Context write(Context request, boolean merged) throws IOException {
    String name = request.pathParam("name");
    JobStatus found = new JobFinder(jobs).one(name);
    String job = found.job();
    if (!merged && (found.state() != JobState.COMPLETE || JobFinder.isChosenByOrder(name, found))) {
      throw new ServiceUnavailableResponse(
          "the merger is behind, so the saved job might lack data; try again once it has caught up");
    }
    String file = job.replaceAll("[^\\w.,+@-]", "_") + SavedJobFile.EXTENSION;
    request.contentType("application/octet-stream");
    request.header(Header.CONTENT_DISPOSITION, "attachment; filename=\"" + file + "\"");
    Replies.stream(request, out -> SavedJobFile.write(jobs.data(job), out));
    return request;
  }
}
