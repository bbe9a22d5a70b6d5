package io.rankgrove.server.routes;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.javalin.config.RoutesConfig;
import io.javalin.http.ConflictResponse;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.http.ServiceUnavailableResponse;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.internal.catalog.JobEdits;
import io.rankgrove.model.internal.catalog.ListedJob;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.schemas.internal.JobEditCodec;
import io.rankgrove.server.backend.Backend;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.server.json.JobSummary;
import io.rankgrove.server.pressure.Capacity;
import io.rankgrove.server.pressure.PacedIntake;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.source.SourceNames;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Pins and renames jobs, and gives them parameters. The merger applies each edit, from its topic.
 */
public final class JobEditRoutes implements Routes {
  private static final String PIN = Requests.JOB_PATH + "/pin";
  private static final String RENAME = Requests.JOB_PATH + "/rename";
  private static final String PARAMETERS = Requests.JOB_PATH + "/parameters";
  private static final Option<String> TO =
      Option.of(
          "to",
          "NAME",
          "The new name. Required.",
          value -> JobNames.ofDestination(value.stripped()));
  private static final Option<String[]> PARAM =
      Option.of(
          Option.Kind.LIST,
          "param",
          "NAME=VALUE",
          "A parameter. An empty value removes it. At least one is required.",
          Requests::pair);
  private static final int AT_ONCE = 8;
  private static final Duration LONGEST_BACKLOG = Duration.ofDays(1);

  private final Capacity lookups =
      new Capacity(AT_ONCE, "the server is slow to edit jobs; ask again soon");
  private final Jobs jobs;
  private final PacedIntake intake;

  public JobEditRoutes(Backend backend) {
    jobs = backend.jobs();
    intake = backend.intake();
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.post(PIN, request -> pin(request, true));
    routes.delete(PIN, request -> pin(request, false));
    routes.post(RENAME, this::rename);
    routes.post(PARAMETERS, this::setParameters);
  }

  @Override
  public void describe(OpenApiDocument document) throws IOException {
    Routes.super.describe(document);
    document.addOptions(PIN, "post", List.of(Requests.TIMEOUT));
    document.addOptions(PIN, "delete", List.of(Requests.TIMEOUT));
    document.addOptions(RENAME, "post", List.of(TO, Requests.TIMEOUT));
    document.addOptions(PARAMETERS, "post", List.of(PARAM, Requests.TIMEOUT));
  }

  private void pin(Context request, boolean pinned) {
    Arguments given = Requests.arguments(request, List.of(Requests.TIMEOUT));
    edit(request, given, JobEdits.ofPin(pinned), new JobFinder(jobs)::required);
  }

  private void setParameters(Context request) {
    Arguments given = Requests.arguments(request, List.of(PARAM, Requests.TIMEOUT));
    if (!given.has(PARAM)) {
      throw new BadInputException("give at least one parameter in the query, as in param=size=128");
    }
    Map<String, String> parameters = new TreeMap<>();
    given.all(PARAM).forEach(pair -> parameters.put(pair[0], pair[1]));
    edit(request, given, JobEdits.ofParameters(parameters), new JobFinder(jobs)::required);
  }

  private void rename(Context request) {
    Arguments given = Requests.arguments(request, List.of(TO, Requests.TIMEOUT));
    String name =
        given
            .get(TO)
            .orElseThrow(
                () -> new BadInputException("give the new name in the query, as in to=baseline"));
    NewJobName.checkIsNoChoice(name);
    edit(request, given, JobEdits.ofName(name), text -> List.of(renamable(text, name)));
  }

  private JobStatus renamable(String text, String name) {
    JobFinder finder = new JobFinder(jobs);
    JobStatus job = finder.one(text);
    if (job.state().isSending()
        && !JobSelector.namesRuns(job.sentAs())
        && job.job().equals(job.sentAs())) {
      throw new ConflictResponse(
          "job '%s' is %s, and would lose what it sends after a rename; rename it once it has ended or stalled"
              .formatted(job.job(), job.state().word()));
    }
    // A name without a run is taken by its runs too, as it would stand for the latest of them. A
    // job
    // may always have its first name back, since it takes data only under that.
    for (JobStatus other : finder.list(name)) {
      boolean isRun = JobSelector.nameOf(other.job()).equals(name) && !name.equals(job.sentAs());
      if (!other.sentAs().equals(job.sentAs()) && (isRun || other.job().equals(name))) {
        throw new ConflictResponse(
            "there is already a job '%s'; choose another name".formatted(other.job()));
      }
    }
    return job;
  }

  /**
   * Which jobs a text means, and which names are free, is known only once the backlog is merged.
   */
  private void edit(
      Context request, Arguments given, JobEdits edits, Function<String, List<JobStatus>> find) {
    String text = SourceNames.checked(request.pathParam("name"));
    Duration timeout = Requests.timeout(given);
    Callable<List<JobStatus>> finding = () -> find.apply(text);
    Replies.after(
        request,
        () ->
            jobs.whenMerged(timeout)
                .thenAccept(JobEditRoutes::requireMerged)
                .thenCompose(unused -> lookups.run(finding))
                .thenCompose(found -> editAndAnswer(request, found, edits, timeout)));
  }

  private static void requireMerged(boolean merged) {
    if (!merged) {
      throw new ServiceUnavailableResponse(
          "nothing was changed, since the merger is behind; allow a longer timeout, or try again once it has caught up");
    }
  }

  /** The receipts say that the edits are decided. They then still travel to every partition. */
  private CompletableFuture<Context> editAndAnswer(
      Context request, List<JobStatus> found, JobEdits edits, Duration timeout) {
    List<String> sentAs = found.stream().map(JobStatus::sentAs).toList();
    return submit(sentAs, edits, timeout)
        .thenCompose(
            report -> {
              if (!report.rejections().isEmpty()) {
                IntakeReport.Rejected first = report.rejections().get(0);
                throw new ConflictResponse(
                    "job '%s' was not changed: %s".formatted(first.job(), first.message()));
              }
              return report.pending() > 0 ? completedFuture(false) : jobs.whenMerged(timeout);
            })
        .thenCompose(
            applied ->
                applied
                    ? lookups.run(() -> answer(request, HttpStatus.OK, edited(sentAs, edits)))
                    : completedFuture(answerAndCheckLater(request, sentAs, edits)));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The check is for its clean-up, and nobody waits.
  private Context answerAndCheckLater(Context request, List<String> sentAs, JobEdits edits) {
    jobs.whenMerged(LONGEST_BACKLOG)
        .thenCompose(merged -> lookups.run(() -> edited(sentAs, edits)));
    return answer(request, HttpStatus.ACCEPTED, List.of());
  }

  private CompletableFuture<IntakeReport> submit(
      List<String> sentAs, JobEdits edits, Duration timeout) {
    return intake
        .submit(sentAs.stream().map(job -> JobEditCodec.encode(job, edits)).toList(), timeout)
        .report();
  }

  /** A deletion, or data under the new name, may have come between the check and the edit. */
  private List<JobSummary> edited(List<String> sentAs, JobEdits edits) {
    Map<String, ListedJob> now = new HashMap<>();
    jobs.list("").forEach(job -> now.put(job.outline().sentAs(), job));
    List<String> gone = sentAs.stream().filter(job -> !now.containsKey(job)).toList();
    if (!gone.isEmpty()) {
      // Or the next job of that name would inherit the edit.
      submit(gone, JobEdits.NONE, Requests.DEFAULT_TIMEOUT).join();
      throw new ConflictResponse("job '%s' was deleted meanwhile".formatted(gone.get(0)));
    }
    List<JobSummary> edited =
        sentAs.stream().map(job -> JobSummary.of(requireNonNull(now.get(job)))).toList();
    String name = edited.get(0).job();
    if (!edits.nameOr(name).equals(name)) {
      throw new ConflictResponse(
          "the name '%s' was taken or changed meanwhile, and the job is now called '%s'"
              .formatted(edits.name(), name));
    }
    return edited;
  }

  private static Context answer(Context request, HttpStatus status, List<JobSummary> edited) {
    return request.status(status).json(new JobSummary.Listing(edited, edited.size(), null));
  }
}
