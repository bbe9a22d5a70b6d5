package io.rankgrove.server.routes;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.model.frame.FrameTooLargeException;
import io.rankgrove.server.access.Permission;
import io.rankgrove.server.backend.Backend;
import io.rankgrove.server.pressure.Capacity;
import io.rankgrove.server.pressure.Futures;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.AnswerHeaders;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.api.View;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.CommonOptions;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.OptionValue;
import io.rankgrove.views.source.SourceNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The routes of one view: GET for jobs, and POST for any mix of jobs and uploads. A view of one
 * source has its GET below the job's path.
 */
public final class ViewRoutes implements Routes {
  private final View view;
  private final Backend backend;
  private final JobCopies copies;
  private final QueryGate gate;
  private final MemoryBudget memory;

  /** The query parameter for each of the view's sources. */
  private final Map<SourceParameter, Option<String>> sourceOptions = new LinkedHashMap<>();

  private final boolean ofOneSource;
  private final String getPath;
  private final String postPath;

  public ViewRoutes(
      View view, Backend backend, JobCopies copies, QueryGate gate, MemoryBudget memory) {
    this.copies = copies;
    this.gate = gate;
    this.view = view;
    this.backend = backend;
    this.memory = memory;
    view.sources().forEach(source -> sourceOptions.put(source, option(source)));
    ofOneSource = view.hasOneSource();
    postPath = "/api/v1/" + view.route();
    getPath = ofOneSource ? Requests.JOB_PATH + "/" + view.route() : postPath;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get(getPath, request -> answer(request, ofOneSource));
    routes.post(postPath, request -> answer(request, false), Permission.READ);
  }

  @Override
  public void describe(OpenApiDocument document) throws IOException {
    document.addPartBeside(view.getClass());
    String subject = view.help().subject();
    ObjectNode get =
        document.addOperation(getPath, "get", "get" + subject, view.help().summary(), subject);
    ObjectNode post =
        document.addOperation(
            postPath,
            "post",
            "compute" + subject,
            "The same for any mix of jobs and uploaded profiles.",
            subject);
    post.putObject("requestBody").put("$ref", "#/components/requestBodies/Profiles");
    for (Option<String> source : sourceOptions.values()) {
      String name = subject + "-" + source.name();
      document.addShared(post, name, source).put("required", true);
      OpenApiDocument.refer(get, ofOneSource ? "JobName" : name);
    }
    document.addOptions(getPath, "get", view.options());
    document.addShared(get, "Run", Uploads.RUN);
    document.addOptions(postPath, "post", Uploads.OPTIONS);
    document.addOptions(postPath, "post", view.options());
  }

  private void answer(Context request, boolean jobInPath) {
    List<Option<?>> known = new ArrayList<>(view.options());
    if (jobInPath) {
      known.add(Uploads.RUN);
    } else {
      known.addAll(sourceOptions.values());
      known.addAll(Uploads.OPTIONS);
    }
    List<Map.Entry<String, String>> query = Requests.query(request);
    if (query.stream().noneMatch(one -> one.getKey().equalsIgnoreCase(CommonOptions.FORMAT))) {
      query.add(0, Map.entry(CommonOptions.FORMAT, "json"));
    }
    Arguments given = Arguments.parse(known, query, CallerWording.of(request));
    Question question = view.question(given.only(view.options()));
    Replies.after(
        request,
        () ->
            Futures.using(
                request.isMultipartFormData()
                    ? Uploads.receive(request, backend)
                    : RequestBody.ignore(backend.spill()),
                body -> new Asked(request, body, given, question, jobInPath).answer()));
  }

  /** A question whose uploads have arrived. */
  private final class Asked {
    private final Context request;
    private final RequestBody body;
    private final Arguments given;
    private final Question question;
    private final boolean jobInPath;
    private final @Nullable JobCopy copy;

    Asked(
        Context request, RequestBody body, Arguments given, Question question, boolean jobInPath) {
      this.request = request;
      this.body = body;
      this.given = given;
      this.question = question;
      this.jobInPath = jobInPath;
      copy = namedCopy(given);
    }

    /**
     * It waits for the merger and its copy first, so that it holds no place or memory while idle.
     */
    CompletableFuture<?> answer() {
      boolean needsLatestRuns =
          question.isGate()
              && sourceOptions.values().stream()
                  .flatMap(option -> given.all(option).stream())
                  .flatMap(source -> SourceNames.jobName(source).stream())
                  .anyMatch(text -> !JobFinder.namesOneJob(text));
      return (needsLatestRuns
              ? backend.jobs().whenMerged(Requests.DEFAULT_TIMEOUT)
              : completedFuture(true))
          .thenCompose(
              merged -> {
                Supplier<CompletableFuture<Context>> query =
                    () ->
                        gate.run(
                            () -> memory.claim(view.workingValues(backend.limits())),
                            claim -> () -> compute(claim, !merged));
                return copy == null ? query.get() : copy.inTurn(query);
              });
    }

    private Context compute(Capacity.Claim claim, boolean mayLackLaterRuns) throws IOException {
      List<Message> warnings = new ArrayList<>(question.unusedOptions());
      warnings.addAll(given.overridden());
      warnings.addAll(Uploads.unused(request, given));
      Answer answer;
      try (RequestSources sources =
          new RequestSources(request, body, given, backend, copy, mayLackLaterRuns)) {
        answer =
            sources.answer(
                question,
                jobInPath
                    ? Map.of(
                        SourceParameter.ONE, List.of(SourceNames.JOB + request.pathParam("name")))
                    : named(given, sources));
        warnings.addAll(sources.warnings());
      }
      claim.shrinkTo(MemoryBudget.unitsOf(answer.heldValues()));
      FrameTooLargeException.checkReply(
          answer.estimatedBytes().getAsLong(), backend.limits(), view.narrowing());
      send(answer, given.wording().spell(warnings), request);
      return request;
    }
  }

  /** Questions that each took turns at two copies could wait for each other. */
  private @Nullable JobCopy namedCopy(Arguments given) {
    List<String> named =
        given.list().stream()
            .filter(
                one ->
                    one.option().kind() == Option.Kind.SOURCE
                        || sourceOptions.containsValue(one.option()))
            .map(Arguments.Argument::text)
            .filter(source -> source.startsWith(JobCopies.SOURCE))
            .distinct()
            .toList();
    if (named.size() > 1) {
      throw new BadInputException("a question takes one copy; export the other job and upload it");
    }
    return named.isEmpty() ? null : copies.find(named.get(0).substring(JobCopies.SOURCE.length()));
  }

  private Map<SourceParameter, List<String>> named(Arguments given, RequestSources sources) {
    Map<SourceParameter, List<String>> named = new HashMap<>();
    sourceOptions.forEach(
        (source, option) -> {
          List<String> values = given.all(option);
          if (values.isEmpty()) {
            throw new BadInputException(
                "name a source with %1$s=job:NAME or %1$s=upload:PART".formatted(source.name()));
          }
          if (ofOneSource && values.size() > 1) {
            throw new BadInputException(
                "source is given "
                    + values.size()
                    + " times, but this route takes one; ask for each by itself");
          }
          named.put(source, ofOneSource ? values : sources.spellOut(source, values));
        });
    return named;
  }

  private static void send(Answer answer, List<String> moreWarnings, Context request)
      throws IOException {
    AnswerHeaders.encode(Stream.concat(answer.warnings().stream(), moreWarnings.stream()).toList())
        .forEach(warning -> request.res().addHeader(AnswerHeaders.WARNING, warning));
    if (answer.failedGate()) {
      request.header(AnswerHeaders.GATE, AnswerHeaders.FAILED);
    }
    if (answer.contentType().startsWith("text/html")) {
      // A browser must save it, and not run it as a page of this server.
      request.header(Header.CONTENT_DISPOSITION, "attachment");
    }
    request.contentType(answer.contentType());
    Replies.stream(request, answer.body());
  }

  private static Option<String> option(SourceParameter source) {
    boolean one = source.count() == SourceParameter.Count.ONE;
    return Option.of(
        one ? Option.Kind.SOURCE : Option.Kind.LIST,
        source.name(),
        "SOURCE",
        "`job:NAME`, or `upload:PART` for the files in the body's parts of that name; `upload:PART#RUN` chooses one of their runs."
            + (one || source.count() == SourceParameter.Count.PATTERN
                ? " `copy:ID` is a copy of a job."
                : "")
            + (one ? "" : " May be repeated, and `*` and `?` in a job's name are wildcards."),
        OptionValue::text);
  }
}
