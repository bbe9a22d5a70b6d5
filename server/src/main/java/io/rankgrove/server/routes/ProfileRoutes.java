package io.rankgrove.server.routes;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.javalin.http.Context;
import io.javalin.http.ServiceUnavailableResponse;
import io.javalin.http.UnprocessableContentResponse;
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
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.files.FileNotice;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.WholeJob;
import io.rankgrove.schemas.internal.FileNoticeCodec;
import io.rankgrove.server.backend.Backend;
import io.rankgrove.server.pressure.Capacity;
import io.rankgrove.server.pressure.Futures;
import io.rankgrove.server.pressure.JobPlaces;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.OptionValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes profile files into a job, as {@code ingest} does. */
public final class ProfileRoutes extends SendingRoutes {
  private static final Option<String> FORMAT = Option.text("format", "FORMAT", "The same as from.");
  private static final Option<Integer> RANK =
      Option.integer("rank", 0, Integer.MAX_VALUE, "The rank of files that hold one process.");
  private static final Option<String[]> PARAM =
      Option.of(
          Option.Kind.LIST, "param", "NAME=VALUE", "What was varied between runs.", Requests::pair);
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
  private static final Option<String> FOLDER =
      Option.text(
          "folder",
          "NAME",
          "The form holds a folder of this name, with each file under its path in it. What is no profile is skipped.");
  private static final Option<Boolean> NEW =
      Option.flag(
          "new",
          "Make a new job, under the name or else the first free one of NAME-2, NAME-3 and so on. Without param, it gets the parameters in the names of the folder or files.");
  private static final List<Option<?>> OPTIONS =
      Stream.concat(
              Uploads.OPTIONS.stream(),
              Stream.of(FORMAT, RANK, PARAM, SOURCE, SEQUENCE, FILE, FOLDER, NEW))
          .toList();

  private static final String KEY_HEADER = "Idempotency-Key";
  private static final Duration KEY_PATIENCE = Duration.ofSeconds(30);
  private static final int RELEASE_PATIENCE_SECONDS = 2;
  private static final int READ_AT_ONCE = 4;
  private static final int SENT_AT_ONCE = 32;
  private static final int SENT_AT_ONCE_PER_JOB = 8;

  private final Capacity reading = Capacity.ofIntake(READ_AT_ONCE);
  private final Capacity sending = Capacity.ofIntake(SENT_AT_ONCE);
  private final JobPlaces sendingOfJob = new JobPlaces(SENT_AT_ONCE_PER_JOB);
  private final Backend backend;
  private final Limits limits;

  /** The answer: where the records went, what became of them, and how the files were read. */
  record UploadReport(String job, @JsonUnwrapped IntakeReport report, List<String> notes) {}

  /**
   * Sends what has been read. It blocks for as long as the job's records wait their turn or for the
   * merger.
   */
  private interface Sending {
    UploadReport send() throws IOException, InterruptedException;
  }

  public ProfileRoutes(Backend backend) {
    super(Requests.JOB_PATH + "/profiles", OPTIONS);
    this.backend = backend;
    limits = backend.limits();
  }

  @Override
  CompletableFuture<?> receive(Context request, Arguments given, Duration patience) {
    String job = JobNames.ofDestination(request.pathParam("name"));
    checkCombination(request, given);
    Upload upload = new Upload(request, given, job, patience);
    long declared = request.req().getContentLengthLong();
    UploadDirectory.checkSize(declared, limits);
    backend.intake().check(job, Math.max(0, declared));
    return Futures.using(
            completedFuture(upload),
            unused ->
                Futures.using(
                        Uploads.receive(request, backend),
                        body -> reading.run(() -> upload.read(body)))
                    .thenCompose(upload::withOwnName)
                    .thenCompose(
                        read -> sendingOfJob.run(upload.job, () -> sending.run(read::send)))
                    .exceptionallyCompose(upload::refused))
        .thenAccept(answer -> request.status(status(answer.report())).json(answer));
  }

  /** One request, and its temporary files. */
  private final class Upload implements Futures.Resource {
    private final long arrivalNs = ReadingTime.next();
    private final Context request;
    private final Arguments given;
    private final Duration patience;
    private final Optional<String> key;
    private final @Nullable NewJobName newName;
    private String job;
    private ReadOptions options;
    private @Nullable UploadDirectory files;
    private @Nullable Staging records;

    Upload(Context request, Arguments given, String job, Duration patience) {
      this.request = request;
      this.given = given;
      this.job = job;
      this.patience = patience;
      options = readOptions(given);
      key =
          Optional.ofNullable(request.header(KEY_HEADER))
              .filter(text -> !text.isBlank())
              .map(text -> UploadSources.ofKey(text, options));
      newName = given.has(NEW) ? new NewJobName(backend.jobs(), job) : null;
    }

    Sending read(RequestBody body) throws IOException {
      // Much may have changed while the body arrived.
      backend.intake().check(job, body.size());
      Uploads.requireRoomFor(body.size(), backend);
      UploadDirectory upload =
          given.has(FOLDER)
              ? UploadDirectory.ofFolder(given.get(FOLDER).orElseThrow())
              : new UploadDirectory("the upload");
      files = upload;
      store(body, upload);
      if (newName != null) {
        job = newName.likely();
        options = given.has(PARAM) ? options : options.withParameters(upload.parametersInNames());
      }
      return prepare(upload);
    }

    /**
     * The name is claimed once the files are known to be good, so a bad upload uses none up. The
     * records hold it, and so are made again if it is not the likely one.
     */
    CompletableFuture<Sending> withOwnName(Sending read) {
      NewJobName name = newName;
      if (name == null) {
        return completedFuture(read);
      }
      return sending
          .run(() -> name.claim(backend.intake().forUploadTo(job), keyPatience(patience)))
          .thenCompose(
              claimed ->
                  claimed.equals(job)
                      ? completedFuture(read)
                      : reading.run(() -> prepareFor(claimed)));
    }

    /** The name goes back before the answer, so that a retry finds it free. */
    CompletableFuture<UploadReport> refused(Throwable cause) {
      CompletableFuture<UploadReport> refusal = CompletableFuture.failedFuture(cause);
      return newName == null
          ? refusal
          : newName
              .release(backend.intake())
              .thenApply(tried -> true)
              .completeOnTimeout(false, RELEASE_PATIENCE_SECONDS, TimeUnit.SECONDS)
              .thenCompose(tried -> refusal);
    }

    private Sending prepareFor(String otherJob) throws IOException {
      try (Staging outdated = records) {
        records = null;
      }
      job = otherJob;
      return prepare(requireNonNull(files));
    }

    private Sending prepare(UploadDirectory upload) throws IOException {
      try {
        Profiles found = upload.open(options);
        return found.wholeJob().isPresent()
            ? restore(found.wholeJob().get(), upload)
            : stage(found, upload);
      } catch (BadInputException e) {
        throw UploadDirectory.refusal(e, upload::reword, limits);
      }
    }

    @Override
    public void close() {
      try (UploadDirectory second = files;
          Staging first = records) {
        files = null;
        records = null;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private void store(RequestBody body, UploadDirectory upload) throws IOException {
      if (!request.isMultipartFormData()) {
        upload.store(given.get(FILE).orElse(""), body);
        return;
      }
      try (Form form = new Form(request, body)) {
        form.store(part -> true, upload);
        if (upload.files().isEmpty()) {
          throw new BadInputException("the form has no file; send one as with curl -F file=@FILE");
        }
        form.checkOnlyFiles();
      }
    }

    private Sending stage(Profiles found, UploadDirectory upload) throws IOException {
      Staging staging = Staging.create(backend.spill().disk()::requireRoomFor);
      records = staging;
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
                  () -> stager.addUpload(found.files(), job, key.orElse(content), key.isPresent()));
      List<String> notes = found.notes().stream().map(upload::reword).toList();
      return () -> {
        Intake intake = backend.intake().forUploadTo(job);
        if (key.isPresent()) {
          claimKey(
              job,
              new FileNotice.KeyUse(key.get(), digest(content, given, options)),
              intake,
              patience);
        }
        return new UploadReport(job, staging.send(entry, intake, patience), notes);
      };
    }

    private Sending restore(WholeJob content, UploadDirectory upload) {
      if (given.has(SOURCE)) {
        throw new BadInputException("a saved job or a spool has its own sources; leave source out");
      }
      content.check();
      return () -> {
        Intake intake = backend.intake().forUploadTo(job);
        List<String> notes = new ArrayList<>();
        String remedy = "name another job, or delete this one first";
        try {
          return new UploadReport(
              job, WholeJobSender.send(content, job, intake, patience, remedy, notes::add), notes);
        } catch (BadInputException e) {
          throw UploadDirectory.refusal(e, upload::reword, limits);
        }
      };
    }
  }

  /** The merger keeps the keys, so they hold across restarts and between instances. */
  private static void claimKey(String job, FileNotice.KeyUse use, Intake intake, Duration patience)
      throws InterruptedException {
    IntakeReport answer = intake.deliver(FileNoticeCodec.encode(job, use), keyPatience(patience));
    if (answer.outdated()) {
      throw new UnprocessableContentResponse(
          "nothing was stored: this Idempotency-Key was used for an upload with other files or parameters; give each upload a key of its own");
    }
    if (answer.pending() > 0) {
      throw new ServiceUnavailableResponse(
          "nothing was stored: the merger is too far behind to check the Idempotency-Key; send the upload again");
    }
  }

  private static Duration keyPatience(Duration patience) {
    return Collections.max(List.of(patience, KEY_PATIENCE));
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
    if (given.has(NEW) && (given.has(SOURCE) || request.header(KEY_HEADER) != null)) {
      throw new BadInputException(
          "with new, each upload is a job of its own and replaces or repeats none; leave out source and the Idempotency-Key");
    }
    if (given.has(FOLDER) && !request.isMultipartFormData()) {
      throw new BadInputException("a folder is sent as a form; for one file, leave folder out");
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
}
