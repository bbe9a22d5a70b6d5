package io.rankgrove.query.internal.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.rankgrove.model.Limits;
import io.rankgrove.query.internal.report.DiffRequest;
import io.rankgrove.query.internal.report.HistoryRequest;
import io.rankgrove.query.internal.report.RanksRequest;
import io.rankgrove.query.internal.report.TimelineRequest;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Answers what {@code ranks}, {@code timeline} and {@code diff} ask, and a path's history. */
final class ReportRoutes implements Routes {
  private static final String RANKS_OF_JOB = Requests.JOB_PATH + "/ranks";
  private static final String RANKS_OF_ANY = "/api/v1/ranks";
  private static final String HISTORY = Requests.JOB_PATH + "/history";
  private static final String TIMELINE_OF_JOB = Requests.JOB_PATH + "/timeline";
  private static final String TIMELINE_OF_ANY = "/api/v1/timeline";
  private static final String DIFF = "/api/v1/diff";

  private final Reports reports;
  private final Limits limits;

  ReportRoutes(Reports reports, Limits limits) {
    this.reports = reports;
    this.limits = limits;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get(
        RANKS_OF_JOB,
        request -> ranks(request, "job:" + request.pathParam("name"), Requests.query(request)));
    routes.post(
        RANKS_OF_ANY,
        request -> ranks(request, Requests.source(request), Requests.settings(request, "source")));
    routes.get(HISTORY, this::history);
    routes.get(
        TIMELINE_OF_JOB,
        request -> timeline(request, "job:" + request.pathParam("name"), Requests.query(request)));
    routes.post(
        TIMELINE_OF_ANY,
        request ->
            timeline(request, Requests.source(request), Requests.settings(request, "source")));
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
        .forEach((path, settings) -> OpenApiRoutes.addSettings(document, path, settings));
  }

  private void ranks(Context request, String source, List<Map.Entry<String, String>> settings)
      throws IOException, InterruptedException {
    RanksRequest asked = new RanksRequest(settings);
    reports.answer(request, "--top", open -> asked.answer(open.apply(source)));
  }

  private void history(Context request) throws IOException, InterruptedException {
    HistoryRequest asked = new HistoryRequest(Requests.query(request));
    reports.answer(
        request, "--last", open -> asked.answer(open.apply("job:" + request.pathParam("name"))));
  }

  private void timeline(Context request, String source, List<Map.Entry<String, String>> settings)
      throws IOException, InterruptedException {
    TimelineRequest asked = new TimelineRequest(settings);
    reports.answer(request, "--rows or --bins", open -> asked.answer(open.apply(source), limits));
  }

  private void diff(Context request) throws IOException, InterruptedException {
    DiffRequest asked = new DiffRequest(Requests.settings(request, "base", "new"));
    List<String> baseRuns = reports.runs(request, "base");
    List<String> newRuns = reports.runs(request, "new");
    reports.answer(request, "--top", open -> asked.answer(baseRuns, newRuns, open));
  }
}
