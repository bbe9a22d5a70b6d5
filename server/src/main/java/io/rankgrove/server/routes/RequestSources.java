package io.rankgrove.server.routes;

import static java.util.Objects.requireNonNull;

import io.javalin.http.Context;
import io.javalin.http.UploadedFile;
import io.rankgrove.intake.TooLargeException;
import io.rankgrove.intake.UploadDirectory;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.frame.FrameTooLargeException;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.runs.ScalingInputs;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.source.SourceNames;
import io.rankgrove.views.source.Sources;
import io.rankgrove.views.source.Wildcards;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The server's jobs, and the profiles in a request's {@code multipart/form-data} body. Parts of one
 * name are the files of one run. Readers take paths, so the parts lie in a temporary directory
 * until this is closed. A source is never a path of the server's.
 */
final class RequestSources implements Sources, AutoCloseable {
  private final Context request;
  private final Jobs jobs;
  private final Limits limits;
  private final ReadOptions reading;
  private final List<UploadDirectory> created = new ArrayList<>();

  RequestSources(Context request, Arguments given, Jobs jobs, Limits limits) {
    this.request = request;
    this.jobs = jobs;
    this.limits = limits;
    reading = Uploads.readOptions(given, limits);
  }

  /** What follows each {@code #} of an upload chooses among the part's runs. */
  @Override
  public JobData open(String source) {
    Optional<String> job = SourceNames.jobName(source);
    if (job.isPresent()) {
      return jobs.data(Requests.job(job.get(), jobs).job());
    }
    List<String> words = List.of(source.split("#", -1));
    return Profiles.open(
            List.of(place(words.get(0))), reading.withRuns(words.subList(1, words.size())))
        .merge()
        .data();
  }

  @Override
  public ScalingInputs experiment(List<String> sources) {
    return new ScalingInputs(sources.stream().map(this::place).toList(), reading, note -> {});
  }

  @Override
  public String shown(String text) {
    String shown = text;
    for (UploadDirectory directory : created) {
      shown = directory.reword(shown);
    }
    return shown;
  }

  @Override
  public Limits limits() {
    return limits;
  }

  /** The sources, with the jobs that their patterns stand for. */
  List<String> spellOut(List<String> sources) {
    Supplier<List<String>> names = () -> jobs.list().stream().map(JobStatus::job).toList();
    return sources.stream()
        .map(
            source ->
                SourceNames.jobName(source)
                    .map(name -> Wildcards.jobs(name, names))
                    .orElse(List.of(source)))
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  /** Complaints about uploads name them as they were sent. */
  Answer answer(Question question, Map<SourceParameter, List<String>> named) {
    try {
      return question.answer(parameter -> requireNonNull(named.get(parameter)), this);
    } catch (FrameTooLargeException | TooLargeException e) {
      throw e;
    } catch (BadInputException e) {
      throw UploadDirectory.refusal(e, this::shown, limits);
    }
  }

  @Override
  public void close() throws IOException {
    for (UploadDirectory directory : created) {
      directory.close();
    }
  }

  /**
   * Where the files of {@code upload:PART} lie: the only one, or their directory, which is named
   * after the part.
   */
  private Path place(String source) {
    if (!source.startsWith(SourceNames.UPLOAD) || !request.isMultipartFormData()) {
      throw new BadInputException(
          "the source '%s' cannot be used; name a job as job:NAME, or POST a profile as multipart/form-data and name it as upload:PART"
              .formatted(source));
    }
    String part = source.substring(SourceNames.UPLOAD.length());
    List<UploadedFile> files = Uploads.parts(request, limits).get(part);
    if (files == null) {
      throw new BadInputException("the body has no file in a part named '" + part + "'");
    }
    try {
      UploadDirectory directory = new UploadDirectory(part);
      created.add(directory);
      Uploads.store(files, directory);
      return directory.source();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
