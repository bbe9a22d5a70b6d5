package io.rankgrove.query.internal.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.FrameTooLargeException;
import io.rankgrove.model.internal.JobData;
import io.rankgrove.query.internal.frame.FrameWarnings;
import io.rankgrove.query.internal.frame.Sources;
import io.rankgrove.query.internal.report.DiffRequest;
import io.rankgrove.query.internal.report.HistoryRequest;
import io.rankgrove.query.internal.report.RanksRequest;
import io.rankgrove.query.internal.report.Report;
import io.rankgrove.query.internal.report.Setting;
import io.rankgrove.query.internal.report.TimelineRequest;
import io.rankgrove.query.internal.report.Wildcards;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Answers what {@code ranks} and {@code diff} ask, for jobs and uploads. */
final class ReportRoutes implements Routes {
  private static final String RANKS_OF_JOB = Requests.JOB_PATH + "/ranks";
  private static final String RANKS_OF_ANY = "/api/v1/ranks";
  private static final String HISTORY = Requests.JOB_PATH + "/history";
  private static final String TIMELINE_OF_JOB = Requests.JOB_PATH + "/timeline";
  private static final String TIMELINE_OF_ANY = "/api/v1/timeline";
  private static final String DIFF = "/api/v1/diff";

  /** A view holds one batch of values, which takes as much room as a frame of this size. */
  private static final long LIKE_FRAME_VALUES = 6_000_000;

  private final Jobs jobs;
  private final Limits limits;
  private final FrameBudget budget =
      new FrameBudget(LIKE_FRAME_VALUES, Runtime.getRuntime().maxMemory() / 2);

  ReportRoutes(Jobs jobs, Limits limits) {
    this.jobs = jobs;
    this.limits = limits;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get(
        RANKS_OF_JOB,
        request -> ranks(request, "job:" + request.pathParam("name"), Requests.query(request)));
    routes.post(
        RANKS_OF_ANY,
        request -> ranks(request, sources(request, "source").get(0), settings(request, "source")));
    routes.get(HISTORY, this::history);
    routes.get(
        TIMELINE_OF_JOB,
        request -> timeline(request, "job:" + request.pathParam("name"), Requests.query(request)));
    routes.post(
        TIMELINE_OF_ANY,
        request ->
            timeline(request, sources(request, "source").get(0), settings(request, "source")));
    routes.get(DIFF, this::diff);
    routes.post(DIFF, this::diff);
  }

  @Override
  public void describe(ObjectNode document) {
    Map.of(
            RANKS_OF_JOB,
            RanksRequest.SETTINGS,
            RANKS_OF_ANY,
            RanksRequest.SETTINGS,
            HISTORY,
            HistoryRequest.SETTINGS,
            TIMELINE_OF_JOB,
            TimelineRequest.SETTINGS,
            TIMELINE_OF_ANY,
            TimelineRequest.SETTINGS,
            DIFF,
            DiffRequest.SETTINGS)
        .forEach((path, settings) -> describe(document, path, settings));
  }

  /** Adds the settings to each operation of a path. */
  static void describe(ObjectNode document, String path, List<Setting> settings) {
    for (JsonNode operation : document.path("paths").path(path)) {
      settings.forEach(
          s -> OpenApiRoutes.addParameter(operation, s.word(), s.valueLabel(), s.description()));
    }
  }

  private void ranks(Context request, String source, List<Map.Entry<String, String>> settings)
      throws IOException, InterruptedException {
    RanksRequest asked = new RanksRequest(settings);
    answer(request, open -> asked.answer(open.apply(source)));
  }

  private void history(Context request) throws IOException, InterruptedException {
    HistoryRequest asked = new HistoryRequest(Requests.query(request));
    answer(request, open -> asked.answer(open.apply("job:" + request.pathParam("name"))));
  }

  private void timeline(Context request, String source, List<Map.Entry<String, String>> settings)
      throws IOException, InterruptedException {
    TimelineRequest asked = new TimelineRequest(settings);
    answer(request, "--rows or --bins", open -> asked.answer(open.apply(source), limits));
  }

  private void diff(Context request) throws IOException, InterruptedException {
    DiffRequest asked = new DiffRequest(settings(request, "base", "new"));
    List<String> baseRuns = runs(request, "base");
    List<String> newRuns = runs(request, "new");
    answer(request, open -> asked.answer(baseRuns, newRuns, open));
  }

  private void answer(Context request, Function<Function<String, JobData>, Report> question)
      throws IOException, InterruptedException {
    answer(request, "--top", question);
  }

  private void answer(
      Context request, String narrowing, Function<Function<String, JobData>, Report> question)
      throws IOException, InterruptedException {
    answerFrom(
        request,
        narrowing,
        uploads -> question.apply(source -> uploads.openJobOrUpload(source, jobs)));
  }

  /** Answers within the memory that all reports share. */
  void answerFrom(Context request, String narrowing, Function<Uploads, Report> question)
      throws IOException, InterruptedException {
    Report report;
    try (FrameBudget.Share share = budget.take();
        Uploads uploads = new Uploads(request, limits)) {
      report = question.apply(uploads);
    }
    FrameTooLargeException.checkReply(report.estimatedBytes(), limits, narrowing);
    FrameWarnings.encode(report.warnings())
        .forEach(warning -> request.res().addHeader(FrameWarnings.HEADER, warning));
    if (report.failedGate()) {
      request.header(Report.GATE_HEADER, "failed");
    }
    request.contentType(report.contentType());
    report.body().writeTo(request.res().getOutputStream());
  }

  /** The sources in a query parameter, with the jobs that its patterns stand for. */
  List<String> runs(Context request, String side) {
    Supplier<List<String>> names = () -> jobs.list().stream().map(JobStatus::job).toList();
    return sources(request, side).stream()
        .map(
            source ->
                Sources.jobName(source)
                    .map(name -> Wildcards.jobs(name, names))
                    .orElse(List.of(source)))
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  private static List<String> sources(Context request, String parameter) {
    List<String> sources = request.queryParams(parameter);
    if (sources.isEmpty()) {
      throw new BadInputException(
          "name a source with " + parameter + "=job:NAME or " + parameter + "=upload:PART");
    }
    return sources;
  }

  /** The query without what names sources and says how to read them. */
  static List<Map.Entry<String, String>> settings(Context request, String... sourceParameters) {
    List<String> others = new ArrayList<>(List.of(sourceParameters));
    others.addAll(List.of("from", "component"));
    return Requests.query(request).stream()
        .filter(given -> !others.contains(given.getKey()))
        .toList();
  }
}
