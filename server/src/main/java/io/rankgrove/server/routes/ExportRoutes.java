package io.rankgrove.server.routes;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.ServiceUnavailableResponse;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.schemas.internal.SavedJobFile;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.server.pressure.Capacity;
import java.io.IOException;
import java.util.List;

/** Streams a job as the file of a saved job. */
public final class ExportRoutes implements Routes {
  /** An export takes as long as its job is large, so it is bounded here and not as a query. */
  private static final int AT_ONCE = 4;

  private final Jobs jobs;
  private final Capacity exports =
      new Capacity(AT_ONCE, "the server is exporting " + AT_ONCE + " jobs already; ask again soon");

  public ExportRoutes(Jobs jobs) {
    this.jobs = jobs;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get(Requests.JOB_PATH + "/export", this::export);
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
