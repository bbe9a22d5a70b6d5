package io.rankgrove.server.routes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.frame.FrameTooLargeException;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.views.api.AnswerHeaders;
import io.rankgrove.views.format.StyledFrame;
import io.rankgrove.views.frame.FrameQuestion;
import io.rankgrove.views.frame.Parameter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Answers what {@code show} asks. A source is a job or an upload, and never a path. */
public final class FrameRoutes implements Routes {
  private static final String OF_JOB = Requests.JOB_PATH + "/frame";
  private static final String OF_ANY = "/api/v1/frame";

  private final Jobs jobs;
  private final Limits limits;
  private final FrameBudget budget;

  public FrameRoutes(Jobs jobs, Limits limits) {
    this.jobs = jobs;
    this.limits = limits;
    budget = new FrameBudget(limits.get(Limit.FRAME_VALUES), Runtime.getRuntime().maxMemory());
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get(
        OF_JOB,
        request -> answer(request, "job:" + request.pathParam("name"), Requests.query(request)));
    routes.post(
        OF_ANY,
        request -> answer(request, Requests.source(request), Requests.settings(request, "source")));
  }

  @Override
  public void describe(ObjectNode document) {
    for (JsonNode operation :
        List.of(
            document.path("paths").path(OF_JOB).path("get"),
            document.path("paths").path(OF_ANY).path("post"))) {
      for (Parameter parameter : Parameter.values()) {
        OpenApiRoutes.addParameter(
            operation, parameter.word(), parameter.valueLabel(), parameter.description());
      }
    }
  }

  private void answer(Context request, String source, List<Map.Entry<String, String>> query)
      throws IOException, InterruptedException {
    List<Map.Entry<String, String>> withDefault = new ArrayList<>(query);
    withDefault.add(0, Map.entry(Parameter.FORMAT.word(), "json"));
    FrameQuestion asked = FrameQuestion.parse(withDefault);
    try (FrameBudget.Share share = budget.take()) {
      StyledFrame view = evaluate(request, source, asked);
      share.shrinkTo((long) view.frame().rows().size() * view.frame().columns().size());
      FrameTooLargeException.checkReply(
          asked.estimateBytes(view),
          limits,
          Message.anyOption("rank", "collapse", "reduce", "where", "metric"));
      if (!asked.writesWarnings()) {
        AnswerHeaders.encode(view.frame().run().warnings())
            .forEach(warning -> request.res().addHeader(AnswerHeaders.HEADER, warning));
      }
      if (asked.isPage()) {
        request.header(Header.CONTENT_DISPOSITION, "attachment");
      }
      request.contentType(asked.contentType());
      asked.write(view, request.res().getOutputStream());
    }
  }

  private StyledFrame evaluate(Context request, String source, FrameQuestion asked)
      throws IOException {
    try (Uploads uploads = new Uploads(request, limits)) {
      Function<String, JobData> sources = name -> uploads.openJobOrUpload(name, jobs);
      return asked.evaluate(sources.apply(source), sources, limits);
    }
  }
}
