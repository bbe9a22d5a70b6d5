package io.rankgrove.server.routes;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.UploadedFile;
import io.rankgrove.intake.Intake;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.intake.Staging;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.readers.ProfileRun;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.commons.io.input.BoundedInputStream;

/** Takes profile files into a job, as {@code ingest} does. */
public final class ProfileRoutes implements Routes {
  private static final List<String> PARAMETERS =
      List.of(
          "format",
          "from",
          "rank",
          "param",
          "source",
          "sequence",
          "file",
          "component",
          "run",
          "wait",
          "timeout");
  private static final int READ_AT_ONCE = 4;
  private static final int SENT_AT_ONCE = 32;

  private final Capacity reading = new Capacity(READ_AT_ONCE);
  private final Capacity sending = new Capacity(SENT_AT_ONCE);
  private final Intake intake;
  private final Limits limits;

  /** The answer: what became of the records, and how the files were read. */
  record Answer(@JsonUnwrapped IntakeReport report, List<String> notes) {}

  private record Staged(Staging.Entry entry, List<String> notes) {}

  public ProfileRoutes(Intake intake, Limits limits) {
    this.intake = intake;
    this.limits = limits;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.post(Requests.JOB_PATH + "/profiles", this::receive);
  }

  private void receive(Context request) throws IOException, InterruptedException {
    Instant arrival = Instant.now();
    String job = JobNames.check(request.pathParam("name"));
    ReadOptions options = options(request);
    Duration patience = Requests.patience(request);
    Requests.checkEncoding(request);
    try (Staging staging = Staging.create()) {
      Staged staged;
      try (UploadDirectory upload = new UploadDirectory("the upload")) {
        store(request, upload);
        try (Capacity.Claim unused = reading.claim(1)) {
          UploadVersion version = UploadVersion.of(request, arrival, upload.files(), options);
          Profiles found = open(upload, options);
          staged =
              new Staged(
                  staging.addAsOne(found.files(), job, version.source(), version.sequence()),
                  found.notes().stream().map(upload::reword).toList());
        } catch (BadInputException e) {
          throw Uploads.refusal(e, upload::reword, limits);
        }
      }
      try (Capacity.Claim unused = sending.claim(1)) {
        IntakeReport report = staging.send(staged.entry(), intake, patience);
        request.status(IntakeRoutes.status(report)).json(new Answer(report, staged.notes()));
      }
    }
  }

  private void store(Context request, UploadDirectory upload) throws IOException {
    if (request.isMultipartFormData()) {
      for (List<UploadedFile> part : UploadDirectory.parts(request, limits).values()) {
        upload.store(part);
      }
      if (upload.files().isEmpty()) {
        throw new BadInputException("the form has no file; send one as with curl -F file=@FILE");
      }
      return;
    }
    UploadDirectory.checkSize(request.req().getContentLengthLong(), limits);
    InputStream body =
        BoundedInputStream.builder()
            .setInputStream(request.bodyInputStream())
            .setMaxCount(Math.min(limits.get(Limit.UPLOAD_BYTES), Long.MAX_VALUE - 1) + 1)
            .get();
    UploadDirectory.checkSize(
        upload.store(Objects.toString(request.queryParam("file"), ""), body), limits);
  }

  /** A directory's other files are skipped, but each of these was sent to be read. */
  private static Profiles open(UploadDirectory upload, ReadOptions options) {
    List<Path> source = List.of(upload.source());
    if (upload.files().size() > 1) {
      Set<Path> others = new LinkedHashSet<>(upload.files());
      ProfileRun.find(source, options.withRuns(List.of()), note -> {})
          .forEach(run -> run.paths().forEach(others::remove));
      if (!others.isEmpty()) {
        throw new BadInputException(
            others.iterator().next() + ": it is empty or no profile; send the others without it");
      }
    }
    return Profiles.open(source, options);
  }

  private ReadOptions options(Context request) {
    Requests.checkNames(request, PARAMETERS);
    Map<String, String> parameters = new LinkedHashMap<>();
    for (Map.Entry<String, String> given : Requests.query(request)) {
      if (given.getKey().equals("param")) {
        String[] pair = given.getValue().split("=", 2);
        if (pair.length < 2 || pair[0].isEmpty()) {
          throw new BadInputException(
              "param must be NAME=VALUE, as in param=size=128, not '" + given.getValue() + "'");
        }
        parameters.put(pair[0], pair[1]);
      }
    }
    ReadOptions options = Uploads.options(request, limits).withParameters(parameters);
    String format = request.queryParam("format");
    options = format == null ? options : options.withFormat(format);
    OptionalLong rank = Requests.number(request, "rank", Integer.MAX_VALUE);
    return rank.isEmpty() ? options : options.withRank((int) rank.getAsLong());
  }
}
