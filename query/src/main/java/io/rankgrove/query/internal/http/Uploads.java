package io.rankgrove.query.internal.http;

import io.javalin.http.Context;
import io.javalin.http.LengthRequiredResponse;
import io.javalin.http.UploadedFile;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.internal.JobData;
import io.rankgrove.query.internal.frame.Sources;
import io.rankgrove.readers.ReadOptions;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The profiles in a request's {@code multipart/form-data} body. Parts of one name are the files of
 * one run. Readers take paths, so the parts lie in a temporary directory until this is closed.
 */
final class Uploads implements AutoCloseable {
  private static final int MAX_NAME_LENGTH = 200;

  private final Context request;
  private final Limits limits;
  private final Map<String, JobData> opened = new HashMap<>();
  private final Map<Path, String> partsByDirectory = new HashMap<>();

  /** A directory comes after its files. */
  private final Deque<Path> created = new ArrayDeque<>();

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
    List<UploadedFile> files = files(part);
    try {
      created.push(Files.createTempDirectory("rankgrove-upload-"));
      Path directory = Files.createDirectory(created.element().resolve(safeName(part)));
      created.push(directory);
      partsByDirectory.put(directory, part);
      for (UploadedFile file : files) {
        store(file, directory);
      }
      return files.size() == 1 ? created.element() : directory;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The text with the names of parts and files for the paths that {@link #place} gave them. */
  String asSent(String text) {
    String shown = text;
    for (Map.Entry<Path, String> part : partsByDirectory.entrySet()) {
      String directory = part.getKey().toString();
      shown = shown.replace(directory + File.separator, "").replace(directory, part.getValue());
    }
    return shown;
  }

  /** Does work on placed files, whose complaints then name them as they were sent. */
  <T> T reading(Function<ReadOptions, T> work) {
    try {
      return work.apply(options());
    } catch (BadInputException e) {
      throw new BadInputException(asSent(String.valueOf(e.getMessage())), e);
    }
  }

  @Override
  public void close() throws IOException {
    for (Path path : created) {
      Files.deleteIfExists(path);
    }
  }

  private JobData read(String source) {
    return reading(options -> new Sources(options, note -> {}).open(place(source).toString()));
  }

  private List<UploadedFile> files(String part) {
    long bytes = request.req().getContentLengthLong();
    if (bytes < 0) {
      throw new LengthRequiredResponse("an upload needs a Content-Length");
    }
    limits.check(Limit.UPLOAD_BYTES, bytes, "the size of the upload");
    List<UploadedFile> files = request.uploadedFiles(part);
    if (files.isEmpty()) {
      throw new BadInputException("the body has no file in a part named '" + part + "'");
    }
    return files;
  }

  /** Keeps what it can of a name, by which readers tell ranks and parameters and group files. */
  private static String safeName(String sent) {
    String name = sent.replaceAll("^\\.+|[^\\w.,+-]", "_");
    return name.isEmpty() ? "profile" : name.substring(Math.max(0, name.length() - MAX_NAME_LENGTH));
  }

  private void store(UploadedFile file, Path directory) throws IOException {
    Path path = directory.resolve(safeName(file.filename()));
    if (Files.exists(path)) {
      path = directory.resolve(created.size() + "_" + path.getFileName());
    }
    created.push(path);
    try (InputStream content = file.content()) {
      Files.copy(content, path);
    }
  }

  /** An upload is merged on the server's heap, so it may not unpack to more than may be sent. */
  private ReadOptions options() {
    long bytes = Math.min(limits.get(Limit.INPUT_BYTES), limits.get(Limit.UPLOAD_BYTES));
    ReadOptions options =
        ReadOptions.DEFAULT
            .withLimits(limits.with(Limit.INPUT_BYTES, bytes))
            .withComponents(request.queryParams("component"));
    String format = request.queryParam("from");
    return format == null ? options : options.withFormat(format);
  }
}
