package io.rankgrove.server.routes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.rankgrove.model.Limits;
import io.rankgrove.views.diff.DiffQuestion;
import io.rankgrove.views.history.HistoryQuestion;
import io.rankgrove.views.ranks.RanksQuestion;
import io.rankgrove.views.timeline.TimelineQuestion;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Answers what {@code ranks}, {@code timeline} and {@code diff} ask, and a path's history. */
public final class ReportRoutes implements Routes {
  private static final String RANKS_OF_JOB = Requests.JOB_PATH + "/ranks";
  private static final String RANKS_OF_ANY = "/api/v1/ranks";
  private static final String HISTORY = Requests.JOB_PATH + "/history";
  private static final String TIMELINE_OF_JOB = Requests.JOB_PATH + "/timeline";
  private static final String TIMELINE_OF_ANY = "/api/v1/timeline";
  private static final String DIFF = "/api/v1/diff";

  private final Reports reports;
  private final Limits limits;

  public ReportRoutes(Reports reports, Limits limits) {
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
            RanksQuestion.SETTINGS,
            RANKS_OF_ANY,
            RanksQuestion.SETTINGS,
            HISTORY,
            HistoryQuestion.SETTINGS,
            TIMELINE_OF_JOB,
            TimelineQuestion.SETTINGS,
            TIMELINE_OF_ANY,
            TimelineQuestion.SETTINGS,
            DIFF,
            DiffQuestion.SETTINGS)
        .forEach((path, settings) -> OpenApiRoutes.addSettings(document, path, settings));
  }

  private void ranks(Context request, String source, List<Map.Entry<String, String>> settings)
      throws IOException, InterruptedException {
    RanksQuestion asked = new RanksQuestion(settings);
    reports.answer(request, "--top", open -> asked.answer(open.apply(source)));
  }

  private void history(Context request) throws IOException, InterruptedException {
    HistoryQuestion asked = new HistoryQuestion(Requests.query(request));
    reports.answer(
        request, "--last", open -> asked.answer(open.apply("job:" + request.pathParam("name"))));
  }

  private void timeline(Context request, String source, List<Map.Entry<String, String>> settings)
      throws IOException, InterruptedException {
    TimelineQuestion asked = new TimelineQuestion(settings);
    reports.answer(request, "--rows or --bins", open -> asked.answer(open.apply(source), limits));
  }

  private void diff(Context request) throws IOException, InterruptedException {
    DiffQuestion asked = new DiffQuestion(Requests.settings(request, "base", "new"));
    List<String> baseRuns = reports.runs(request, "base");
    List<String> newRuns = reports.runs(request, "new");
    reports.answer(request, "--top", open -> asked.answer(baseRuns, newRuns, open));
  }
}
