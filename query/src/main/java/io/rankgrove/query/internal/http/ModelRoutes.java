package io.rankgrove.query.internal.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.rankgrove.model.Limits;
import io.rankgrove.model.scaling.internal.ScalingRun;
import io.rankgrove.query.internal.frame.Sources;
import io.rankgrove.query.internal.report.ModelRequest;
import io.rankgrove.query.internal.report.Report;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.ScalingInputs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Answers what {@code model} asks, for jobs and uploads. */
final class ModelRoutes implements Routes {
  private static final String PATH = "/api/v1/model";

  private final Reports reports;
  private final Jobs jobs;
  private final Limits limits;

  ModelRoutes(Reports reports, Jobs jobs, Limits limits) {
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
    OpenApiRoutes.addSettings(document, PATH, ModelRequest.SETTINGS);
  }

  private void model(Context request) throws IOException, InterruptedException {
    ModelRequest asked = new ModelRequest(Requests.settings(request, "source"));
    List<String> sources = reports.runs(request, "source");
    reports.answerFrom(
        request,
        "--top",
        uploads -> uploads.reading(options -> answer(asked, sources, uploads, options)));
  }

  private Report answer(
      ModelRequest asked, List<String> sources, Uploads uploads, ReadOptions options) {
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
