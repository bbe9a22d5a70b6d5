package io.rankgrove.query.internal.http;

import io.javalin.http.Context;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.frame.FrameTooLargeException;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.query.internal.frame.FrameWarnings;
import io.rankgrove.query.internal.frame.Sources;
import io.rankgrove.query.internal.report.Report;
import io.rankgrove.query.internal.report.Wildcards;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Works out and sends reports on jobs and uploads, within the memory that they all share. */
final class Reports {
  /** A view holds one batch of values, which takes as much room as a frame of this size. */
  private static final long LIKE_FRAME_VALUES = 6_000_000;

  private final Jobs jobs;
  private final Limits limits;
  private final FrameBudget budget =
      new FrameBudget(LIKE_FRAME_VALUES, Runtime.getRuntime().maxMemory() / 2);

  Reports(Jobs jobs, Limits limits) {
    this.jobs = jobs;
    this.limits = limits;
  }

  /** The question is given a way to open sources. */
  void answer(
      Context request, String narrowing, Function<Function<String, JobData>, Report> question)
      throws IOException, InterruptedException {
    answerFrom(
        request,
        narrowing,
        uploads -> question.apply(source -> uploads.openJobOrUpload(source, jobs)));
  }

  /** {@code narrowing} names the options that make a reply smaller. */
  void answerFrom(Context request, String narrowing, Function<Uploads, Report> question)
      throws IOException, InterruptedException {
    Report report;
    try (FrameBudget.Share share = budget.take();
        Uploads uploads = new Uploads(request, limits)) {
      report = question.apply(uploads);
    }
    FrameTooLargeException.checkReply(report.estimatedBytes(), limits, Message.text(narrowing));
    FrameWarnings.encode(report.warnings())
        .forEach(warning -> request.res().addHeader(FrameWarnings.HEADER, warning));
    if (report.failedGate()) {
      request.header(Report.GATE_HEADER, "failed");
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
