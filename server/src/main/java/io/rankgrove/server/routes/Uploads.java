package io.rankgrove.server.routes;

import io.javalin.http.ContentTooLargeResponse;
import io.javalin.http.Context;
import io.javalin.http.UploadedFile;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.server.backend.Jobs;
import io.rankgrove.views.option.CommandLineWording;
import io.rankgrove.views.source.Sources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The profiles in a request's {@code multipart/form-data} body. Parts of one name are the files of
 * one run. Readers take paths, so the parts lie in a temporary directory until this is closed.
 */
final class Uploads implements AutoCloseable {
  private final Context request;
  private final Limits limits;
  private final Map<String, JobData> opened = new HashMap<>();
  private final List<UploadDirectory> created = new ArrayList<>();

  Uploads(Context request, Limits limits) {
    this.request = request;
    this.limits = limits;
  }

  /** Opens {@code job:NAME} or {@code upload:PART}, and refuses any other source. */
  JobData openJobOrUpload(String source, Jobs jobs) {
    return Sources.jobName(source)
        .map(job -> Requests.data(job, jobs))
        .orElseGet(() -> opened.computeIfAbsent(source, this::read));
  }

  /**
   * Where the files of {@code upload:PART} lie: the only one, or their directory, which is named
   * after the part. Refuses any other source.
   */
  Path place(String source) {
    if (!source.startsWith(Sources.UPLOAD) || !request.isMultipartFormData()) {
      throw new BadInputException(
          "the source '%s' cannot be used; name a job as job:NAME, or POST a profile as multipart/form-data and name it as upload:PART"
              .formatted(source));
    }
    String part = source.substring(Sources.UPLOAD.length());
    List<UploadedFile> files = UploadDirectory.parts(request, limits).get(part);
    if (files == null) {
      throw new BadInputException("the body has no file in a part named '" + part + "'");
    }
    try {
      UploadDirectory directory = new UploadDirectory(part);
      created.add(directory);
      directory.store(files);
      return directory.source();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The text with the names of parts and files for the paths that {@link #place} gave them. */
  String asSent(String text) {
    String shown = text;
    for (UploadDirectory directory : created) {
      shown = directory.reword(shown);
    }
    return shown;
  }

  /** Does work on placed files, whose complaints then name them as they were sent. */
  <T> T reading(Function<ReadOptions, T> work) {
    try {
      return work.apply(options(request, limits));
    } catch (BadInputException e) {
      throw refusal(e, this::asSent, limits);
    }
  }

  @Override
  public void close() throws IOException {
    for (UploadDirectory directory : created) {
      directory.close();
    }
  }

  /** What follows each {@code #} chooses among the part's runs. */
  private JobData read(String source) {
    List<String> words = List.of(source.split("#", -1));
    return reading(
        options ->
            new Sources(options.withRuns(words.subList(1, words.size())), note -> {})
                .open(place(words.get(0)).toString()));
  }

  /** An upload is read on the server's heap, so it may not unpack to more than may be sent. */
  static ReadOptions options(Context request, Limits limits) {
    long bytes = Math.min(limits.get(Limit.INPUT_BYTES), limits.get(Limit.UPLOAD_BYTES));
    ReadOptions options =
        ReadOptions.DEFAULT
            .withLimits(limits.with(Limit.INPUT_BYTES, bytes))
            .withComponents(request.queryParams("component"))
            .withRuns(request.queryParams("run"));
    String format = request.queryParam("from");
    return format == null ? options : options.withFormat(format);
  }

  /**
   * A reader's complaint in the sender's terms. Readers know only {@code input-bytes}, for which
   * {@link #options} may have given them {@code upload-bytes}.
   */
  static RuntimeException refusal(
      BadInputException complaint, UnaryOperator<String> asSent, Limits limits) {
    Message message = complaint.message().mapText(asSent);
    if (complaint.limit().equals(Optional.of(Limit.INPUT_BYTES))
        && limits.get(Limit.UPLOAD_BYTES) < limits.get(Limit.INPUT_BYTES)) {
      return new ContentTooLargeResponse(
          message
              .mapParts(
                  part ->
                      part instanceof Message.LimitName
                          ? new Message.LimitName(Limit.UPLOAD_BYTES)
                          : part)
              .in(CommandLineWording.FLAGS));
    }
    return new BadInputException(message, complaint);
  }
}
