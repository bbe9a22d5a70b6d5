package io.rankgrove.server.routes;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.ServiceUnavailableResponse;
import io.javalin.http.UnprocessableContentResponse;
import io.javalin.http.UploadedFile;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.intake.ProfileStager;
import io.rankgrove.intake.ReadingTime;
import io.rankgrove.intake.Staging;
import io.rankgrove.intake.UploadDirectory;
import io.rankgrove.intake.UploadSources;
import io.rankgrove.intake.WholeJobSender;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.WholeJob;
import io.rankgrove.schemas.internal.FileNoticeCodec;
import io.rankgrove.server.access.Permission;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.OptionValue;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.input.BoundedInputStream;

/** Takes profile files into a job, as {@code ingest} does. */
public final class ProfileRoutes implements Routes {
  private static final String PATH = Requests.JOB_PATH + "/profiles";

  private static final Option<String> FORMAT = Option.text("format", "FORMAT", "The same as from.");
  private static final Option<Integer> RANK =
      Option.integer("rank", 0, Integer.MAX_VALUE, "The rank of files that hold one process.");
  private static final Option<String[]> PARAM =
      Option.of(
          Option.Kind.LIST,
          "param",
          "NAME=VALUE",
          "What was varied between runs.",
          ProfileRoutes::pair);
  private static final Option<String> SOURCE =
      Option.of(
          "source",
          "NAME",
          "A name under which this upload replaces the earlier one of its rank.",
          OptionValue::text);
  private static final Option<Long> SEQUENCE =
      Option.of(
          Option.Kind.INTEGER,
          "sequence",
          "N",
          "The version of the source; the highest counts (default: the time of arrival in nanoseconds since the epoch).",
          value -> value.integer(0, Long.MAX_VALUE));
  private static final Option<String> FILE =
      Option.text(
          "file",
          "NAME",
          "The name of a file that is the whole body, for formats that read ranks from it.");
  private static final List<Option<?>> OPTIONS =
      Stream.concat(
              Uploads.OPTIONS.stream(),
              Stream.of(
                  FORMAT, RANK, PARAM, SOURCE, SEQUENCE, FILE, Requests.WAIT, Requests.TIMEOUT))
          .toList();

  private static final String KEY_HEADER = "Idempotency-Key";
  private static final Duration KEY_PATIENCE = Duration.ofSeconds(30);
  private static final int READ_AT_ONCE = 4;
  private static final int SENT_AT_ONCE = 32;

  private final Capacity reading = Capacity.ofIntake(READ_AT_ONCE);
  private final Capacity sending = Capacity.ofIntake(SENT_AT_ONCE);
  private final Intake intake;
  private final Limits limits;

  /** The answer: what became of the records, and how the files were read. */
  record UploadReport(@JsonUnwrapped IntakeReport report, List<String> notes) {}

  private record Staged(
      Staging.Entry entry, List<String> notes, Optional<FileNotice.KeyUse> keyUse) {}

  public ProfileRoutes(Intake intake, Limits limits) {
    this.intake = intake;
    this.limits = limits;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.post(PATH, this::receive, Permission.SEND);
  }

  @Override
  public void describe(OpenApiDocument document) throws IOException {
    Routes.super.describe(document);
    document.addOptions(PATH, "post", OPTIONS);
  }

  private void receive(Context request) throws IOException, InterruptedException {
    long arrivalNs = ReadingTime.next();
    String job = JobNames.ofDestination(request.pathParam("name"));
    Arguments given = Requests.arguments(request, OPTIONS);
    checkCombination(request, given);
    ReadOptions options = readOptions(given);
    Optional<String> key =
        Optional.ofNullable(request.header(KEY_HEADER))
            .filter(text -> !text.isBlank())
            .map(text -> UploadSources.ofKey(text, options));
    Duration patience = Requests.patience(given);
    Requests.checkEncoding(request);
    try (Staging staging = Staging.create()) {
      Staged staged;
      try (UploadDirectory upload = new UploadDirectory("the upload")) {
        store(request, given, upload);
        try (Capacity.Claim unused = reading.claim(1)) {
          Profiles found = upload.open(options);
          if (found.wholeJob().isPresent()) {
            restore(found.wholeJob().get(), job, given, request);
            return;
          }
          String content = UploadSources.ofContent(upload.files(), options);
          ProfileStager stager = new ProfileStager(staging, arrivalNs);
          Staging.Entry entry =
              given
                  .get(SOURCE)
                  .map(
                      name ->
                          stager.addAsOne(
                              found.files(),
                              job,
                              UploadSources.ofName(name, options),
                              given.get(SEQUENCE).orElse(arrivalNs)))
                  .orElseGet(
                      () ->
                          stager.addUpload(
                              found.files(), job, key.orElse(content), key.isPresent()));
          staged =
              new Staged(
                  entry,
                  found.notes().stream().map(upload::reword).toList(),
                  key.map(used -> new FileNotice.KeyUse(used, digest(content, given, options))));
        } catch (BadInputException e) {
          throw UploadDirectory.refusal(e, upload::reword, limits);
        }
      }
      try (Capacity.Claim unused = sending.claim(1)) {
        if (staged.keyUse().isPresent()) {
          claimKey(job, staged.keyUse().get(), patience);
        }
        IntakeReport report = staging.send(staged.entry(), intake, patience);
        request.status(IntakeRoutes.status(report)).json(new UploadReport(report, staged.notes()));
      }
    }
  }

  private void restore(WholeJob content, String job, Arguments given, Context request)
      throws InterruptedException {
    if (given.has(SOURCE)) {
      throw new BadInputException("a saved job or a spool has its own sources; leave source out");
    }
    content.check();
    List<String> notes = new ArrayList<>();
    IntakeReport report =
        WholeJobSender.send(
            content,
            job,
            intake,
            Requests.patience(given),
            "name another job, or delete this one first",
            notes::add);
    request.status(IntakeRoutes.status(report)).json(new UploadReport(report, notes));
  }

  private void store(Context request, Arguments given, UploadDirectory upload) throws IOException {
    if (request.isMultipartFormData()) {
      for (List<UploadedFile> part : Uploads.parts(request, limits).values()) {
        Uploads.store(part, upload);
      }
      if (upload.files().isEmpty()) {
        throw new BadInputException("the form has no file; send one as with curl -F file=@FILE");
      }
      Uploads.checkOnlyFiles(request);
      return;
    }
    UploadDirectory.checkSize(request.req().getContentLengthLong(), limits);
    InputStream body =
        BoundedInputStream.builder()
            .setInputStream(request.bodyInputStream())
            .setMaxCount(Math.min(limits.get(Limit.UPLOAD_BYTES), Long.MAX_VALUE - 1) + 1)
            .get();
    UploadDirectory.checkSize(upload.store(given.get(FILE).orElse(""), body), limits);
  }

  /** The merger keeps the keys, so they hold across restarts and between instances. */
  private void claimKey(String job, FileNotice.KeyUse use, Duration patience)
      throws InterruptedException {
    IntakeReport answer =
        intake.deliver(
            FileNoticeCodec.encode(job, use), Collections.max(List.of(patience, KEY_PATIENCE)));
    if (answer.outdated()) {
      throw new UnprocessableContentResponse(
          "nothing was stored: this Idempotency-Key was used for an upload with other files or parameters; give each upload a key of its own");
    }
    if (answer.pending() > 0) {
      throw new ServiceUnavailableResponse(
          "nothing was stored: the merger is too far behind to check the Idempotency-Key; send the upload again");
    }
  }

  /** Of all that a retry must repeat. */
  private static String digest(String content, Arguments given, ReadOptions options) {
    return FileNotice.name(
        String.join(
            "\n",
            content,
            options.format().orElse(""),
            new TreeMap<>(options.parameters()).toString(),
            given.get(SOURCE).orElse(""),
            given.get(SEQUENCE).map(String::valueOf).orElse("")));
  }

  private static void checkCombination(Context request, Arguments given) {
    if (given.has(SEQUENCE) && !given.has(SOURCE)) {
      throw new BadInputException("sequence orders the uploads of one source; give source too");
    }

    if (given.has(FILE) && request.isMultipartFormData()) {
      throw new BadInputException(
          "file names a body that is one file, and a form names its own; leave file out");
    }
    if (given.has(FORMAT)
        && given.has(Uploads.FROM)
        && !given.get(FORMAT).equals(given.get(Uploads.FROM))) {
      throw new BadInputException(
          "format and from are two names for one parameter; give one of them");
    }
  }

  private ReadOptions readOptions(Arguments given) {
    Map<String, String> parameters = new LinkedHashMap<>();
    given.all(PARAM).forEach(pair -> parameters.put(pair[0], pair[1]));
    ReadOptions options = Uploads.readOptions(given, limits).withParameters(parameters);
    options = given.get(FORMAT).map(options::withFormat).orElse(options);
    return given.get(RANK).map(options::withRank).orElse(options);
  }

  private static String[] pair(OptionValue value) {
    String[] pair = value.text().split("=", 2);
    if (pair.length < 2 || pair[0].isEmpty()) {
      throw value.needs("NAME=VALUE, as in param=size=128");
    }
    return pair;
  }
}
