package io.rankgrove.server.routes;

import io.javalin.http.Context;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.frame.FrameTooLargeException;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.AnswerHeaders;
import io.rankgrove.views.source.Sources;
import io.rankgrove.views.source.Wildcards;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Works out and sends reports on jobs and uploads, within the memory that they all share. */
public final class Reports {
  /** A view holds one batch of values, which takes as much room as a frame of this size. */
  private static final long LIKE_FRAME_VALUES = 6_000_000;

  private final Jobs jobs;
  private final Limits limits;
  private final FrameBudget budget =
      new FrameBudget(LIKE_FRAME_VALUES, Runtime.getRuntime().maxMemory() / 2);

  public Reports(Jobs jobs, Limits limits) {
    this.jobs = jobs;
    this.limits = limits;
  }

  /** The question is given a way to open sources. */
  void answer(
      Context request, String narrowing, Function<Function<String, JobData>, Answer> question)
      throws IOException, InterruptedException {
    answerFrom(
        request,
        narrowing,
        uploads -> question.apply(source -> uploads.openJobOrUpload(source, jobs)));
  }

  /** {@code narrowing} names the options that make a reply smaller. */
  void answerFrom(Context request, String narrowing, Function<Uploads, Answer> question)
      throws IOException, InterruptedException {
    Answer report;
    try (FrameBudget.Share share = budget.take();
        Uploads uploads = new Uploads(request, limits)) {
      report = question.apply(uploads);
    }
    FrameTooLargeException.checkReply(report.estimatedBytes(), limits, Message.text(narrowing));
    AnswerHeaders.encode(report.warnings())
        .forEach(warning -> request.res().addHeader(AnswerHeaders.HEADER, warning));
    if (report.failedGate()) {
      request.header(Answer.GATE_HEADER, "failed");
    }
    request.contentType(report.contentType());
    report.body().writeTo(request.res().getOutputStream());
  }

  /** The sources in a query parameter, with the jobs that its patterns stand for. */
  List<String> runs(Context request, String parameter) {
    Supplier<List<String>> names = () -> jobs.list().stream().map(JobStatus::job).toList();
    return Requests.sources(request, parameter).stream()
        .map(
            source ->
                Sources.jobName(source)
                    .map(name -> Wildcards.jobs(name, names))
                    .orElse(List.of(source)))
        .flatMap(List::stream)
        .distinct()
        .toList();
  }
}
