package io.rankgrove.server.routes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.rankgrove.model.Limits;
import io.rankgrove.model.scaling.internal.ScalingRun;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.ScalingInputs;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.scaling.ModelQuestion;
import io.rankgrove.views.source.Sources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Answers what {@code model} asks, for jobs and uploads. */
public final class ModelRoutes implements Routes {
  private static final String PATH = "/api/v1/model";

  private final Reports reports;
  private final Jobs jobs;
  private final Limits limits;

  public ModelRoutes(Reports reports, Jobs jobs, Limits limits) {
    this.reports = reports;
    this.jobs = jobs;
    this.limits = limits;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get(PATH, this::model);
    routes.post(PATH, this::model);
  }

  @Override
  public void describe(ObjectNode document) {
    OpenApiRoutes.addSettings(document, PATH, ModelQuestion.SETTINGS);
  }

  private void model(Context request) throws IOException, InterruptedException {
    ModelQuestion asked = new ModelQuestion(Requests.settings(request, "source"));
    List<String> sources = reports.runs(request, "source");
    reports.answerFrom(
        request,
        "--top",
        uploads -> uploads.reading(options -> answer(asked, sources, uploads, options)));
  }

  private Answer answer(
      ModelQuestion asked, List<String> sources, Uploads uploads, ReadOptions options) {
    List<ScalingRun> named = new ArrayList<>();
    List<Path> paths = new ArrayList<>();
    for (String source : sources) {
      if (Sources.jobName(source).isPresent()) {
        named.add(new ScalingRun(source, () -> uploads.openJobOrUpload(source, jobs)));
      } else {
        paths.add(uploads.place(source));
      }
    }
    ScalingInputs files = new ScalingInputs(paths, options, note -> {});
    return asked.answer(named, files, uploads::asSent, limits);
  }
}
