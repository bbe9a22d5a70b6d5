package io.rankgrove.server.routes;

import static java.util.Objects.requireNonNull;

import io.javalin.http.Context;
import io.javalin.http.ServiceUnavailableResponse;
import io.rankgrove.intake.TooLargeException;
import io.rankgrove.intake.UploadDirectory;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobState;
import io.rankgrove.model.JobStatus;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.frame.FrameTooLargeException;
import io.rankgrove.model.internal.names.JobSelector;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.trend.TrendSource;
import io.rankgrove.model.scaling.internal.ScalingRun;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.runs.FoundRun;
import io.rankgrove.readers.internal.runs.ProfileRun;
import io.rankgrove.readers.internal.runs.ScalingInputs;
import io.rankgrove.readers.internal.runs.SeriesInputs;
import io.rankgrove.readers.internal.runs.SeriesInputs.Selection;
import io.rankgrove.server.backend.Backend;
import io.rankgrove.views.api.Answer;
import io.rankgrove.views.api.Question;
import io.rankgrove.views.api.SourceParameter;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.source.SourceNames;
import io.rankgrove.views.source.Sources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The server's jobs and their copies, and the profiles in a request's {@code multipart/form-data}
 * body. Parts of one name are the files of one run. Readers take paths, so the parts lie in a
 * temporary directory until this is closed. A source is never a path of the server's.
 */
final class RequestSources implements Sources, AutoCloseable {
  /** How the commands name parts, which their user never sees. */
  private static final Pattern NUMBERED_PART = Pattern.compile("\\d{1,3}-(.+)");

  private final Context request;
  private final Backend backend;
  private final @Nullable JobCopy copy;
  private final Limits limits;
  private final ReadOptions reading;
  private final JobFinder finder;
  private final boolean mayLackLaterRuns;
  private final List<Message> warnings = new ArrayList<>();

  /**
   * The jobs that {@link #spellOut} found. A run that starts later must not take the place of one.
   */
  private final Set<String> spelledOut = new HashSet<>();

  private final RequestBody body;
  private final Map<String, UploadDirectory> storedParts = new LinkedHashMap<>();
  private @Nullable Form form;

  /** Only the latest is kept, so that many runs need not be on the heap at once. */
  private Map<String, JobData> latestUpload = Map.of();

  /**
   * @param copy the one that the request names, whose turn it has
   * @param mayLackLaterRuns whether a gate has waited for the merger in vain
   */
  RequestSources(
      Context request,
      RequestBody body,
      Arguments given,
      Backend backend,
      @Nullable JobCopy copy,
      boolean mayLackLaterRuns) {
    this.request = request;
    this.body = body;
    this.mayLackLaterRuns = mayLackLaterRuns;
    this.backend = backend;
    this.copy = copy;
    limits = backend.limits();
    reading = Uploads.readOptions(given, limits);
    finder =
        new JobFinder(
            backend.jobs(),
            SourceNames.choicesForJobs(reading.runs(), request.isMultipartFormData()));
  }

  /** What follows each {@code #} of an upload chooses among the part's runs. */
  @Override
  public JobData open(String source) {
    Optional<String> job = SourceNames.jobName(source);
    if (job.isPresent()) {
      return backend
          .jobs()
          .data(spelledOut.contains(job.get()) ? job.get() : finder.one(job.get()).job());
    }
    if (copy != null && source.startsWith(JobCopies.SOURCE)) {
      return copy.data();
    }
    JobData upload = latestUpload.get(source);
    if (upload == null) {
      latestUpload = Map.of();
      upload = readUpload(source);
      latestUpload = Map.of(source, upload);
    }
    return upload;
  }

  private JobData readUpload(String source) {
    List<String> words = List.of(source.split("#", -1));
    List<String> choices = Stream.concat(reading.runs().stream(), words.stream().skip(1)).toList();
    ProfileRun run =
        ProfileRun.findOne(List.of(place(words.get(0))), reading.withRuns(choices), note -> {});
    run.unusedOption().ifPresent(this::warn);
    return run.profiles().merge().data();
  }

  @Override
  public ScalingInputs experiment(List<String> sources) {
    return new ScalingInputs(sources.stream().map(this::place).toList(), reading, note -> {});
  }

  /** An upload has no modification time, and its part's name stands for its path. */
  @Override
  public List<TrendSource> series(List<String> sources) {
    return sources.stream()
        .flatMap(source -> runsOf(source).stream())
        .map(found -> new TrendSource(toRead(found), found.label(), 0))
        .toList();
  }

  @Override
  public boolean isSelector(String source) {
    return !SourceNames.isJob(source) && (source.contains("#") || !reading.runs().isEmpty());
  }

  @Override
  public List<ScalingRun> selected(List<String> selectors) {
    return selectors.stream()
        .flatMap(source -> runsOf(source).stream())
        .map(RequestSources::toRead)
        .toList();
  }

  private List<FoundRun> runsOf(String upload) {
    List<String> words = List.of(upload.split("#", -1));
    Selection part = new Selection(place(words.get(0)), words.subList(1, words.size()));
    String name = SourceNames.labelOfUpload(words.get(0));
    List<FoundRun> runs = SeriesInputs.side(List.of(part), reading, note -> {});
    runs.get(0)
        .run()
        .unusedOption()
        .filter(unused -> !warnings.contains(unused))
        .ifPresent(this::warn);
    return runs.stream()
        .map(found -> found.uploadedAs(runs.size() == 1 ? name : name + "/" + found.label()))
        .toList();
  }

  private static ScalingRun toRead(FoundRun upload) {
    return upload.toRead(SourceNames.UPLOAD + upload.label());
  }

  @Override
  public String shown(String text) {
    String shown = text;
    for (Map.Entry<String, UploadDirectory> part : storedParts.entrySet()) {
      UploadDirectory directory = part.getValue();
      Matcher numbered = NUMBERED_PART.matcher(part.getKey());
      if (numbered.matches()) {
        String name =
            directory.files().size() == 1 ? directory.latest().toString() : numbered.group(1);
        shown = shown.replace(SourceNames.UPLOAD + part.getKey(), name);
      }
      shown = directory.reword(shown);
    }
    return shown;
  }

  @Override
  public void warn(Message warning) {
    warnings.add(warning);
  }

  @Override
  public Limits limits() {
    return limits;
  }

  /** The sources, with the jobs that their patterns stand for. */
  List<String> spellOut(SourceParameter parameter, List<String> sources) {
    Set<String> all = new LinkedHashSet<>();
    for (String source : sources) {
      Optional<String> pattern = SourceNames.jobName(source);
      if (pattern.isEmpty()) {
        all.add(source);
        continue;
      }
      for (JobStatus job : find(parameter.count(), pattern.get())) {
        spelledOut.add(job.job());
        all.add(SourceNames.JOB + job.job());
      }
    }
    return List.copyOf(all);
  }

  List<Message> warnings() {
    return warnings;
  }

  private List<JobStatus> find(SourceParameter.Count count, String text) {
    return switch (count) {
      case SERIES -> find(JobSelector.withEveryRun(text));
      case EXPERIMENT -> withoutFailed(find(text));
      case ONE, PATTERN -> find(text);
    };
  }

  private List<JobStatus> find(String text) {
    List<JobStatus> found = finder.all(text);
    if (mayLackLaterRuns && found.stream().anyMatch(job -> JobFinder.isChosenByOrder(text, job))) {
      throw new ServiceUnavailableResponse(
          "the merger is behind, so a later run of '%s' may be waiting; name the run, or try again once it has caught up"
              .formatted(text));
    }
    return found;
  }

  /** A run that died half way is no measurement of its size. One that is named alone stays. */
  private List<JobStatus> withoutFailed(List<JobStatus> runs) {
    List<JobStatus> failed =
        runs.stream().filter(run -> runs.size() > 1 && run.state() == JobState.FAILED).toList();
    if (failed.size() == runs.size()) {
      return runs;
    }
    failed.forEach(run -> warn(Message.of("job:%s is left out, since it failed", run.job())));
    return runs.stream().filter(run -> run.state() != JobState.FAILED).toList();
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
    try (Form last = form) {
      for (UploadDirectory directory : storedParts.values()) {
        directory.close();
      }
    }
    // The answer may take long to write, and has what it needs.
    latestUpload = Map.of();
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
    try {
      UploadDirectory directory = storedParts.get(part);
      if (directory == null) {
        if (form == null) {
          Uploads.requireRoomFor(body.size(), backend);
          form = new Form(request, body);
        }
        directory = new UploadDirectory(part);
        storedParts.put(part, directory);
        form.store(part::equals, directory);
      }
      if (directory.files().isEmpty()) {
        throw new BadInputException("the body has no file in a part named '" + part + "'");
      }
      return directory.source();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
