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

/**
 * The profiles in a request's {@code multipart/form-data} body. Parts of one name are the files of
 * one run. Readers take paths, so the parts lie in a temporary directory until this is closed.
 */
final class Uploads implements AutoCloseable {
  private static final int MAX_NAME_LENGTH = 200;

  private final Context request;
  private final Limits limits;
  private final Map<String, JobData> opened = new HashMap<>();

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
        .orElseGet(() -> open(source));
  }

  private JobData open(String source) {
    if (!source.startsWith(Sources.UPLOAD) || !request.isMultipartFormData()) {
      throw new BadInputException(
          "the source '%s' cannot be used; name a job as job:NAME, or POST a profile as multipart/form-data and name it as upload:PART"
              .formatted(source));
    }
    return opened.computeIfAbsent(source.substring(Sources.UPLOAD.length()), this::read);
  }

  @Override
  public void close() throws IOException {
    for (Path path : created) {
      Files.deleteIfExists(path);
    }
  }

  private JobData read(String part) {
    List<UploadedFile> files = files(part);
    Path directory;
    try {
      directory = Files.createTempDirectory("rankgrove-upload-");
      created.push(directory);
      for (UploadedFile file : files) {
        store(file, directory);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try {
      Path source = files.size() == 1 ? created.element() : directory;
      return new Sources(options(), note -> {}).open(source.toString());
    } catch (BadInputException e) {
      String message = String.valueOf(e.getMessage());
      throw new BadInputException(
          message.replace(directory + File.separator, "").replace(directory.toString(), part), e);
    }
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

  /** Keeps what it can of the file's name, by which readers tell ranks and group files. */
  private void store(UploadedFile file, Path directory) throws IOException {
    String name = file.filename().replaceAll("^\\.+|[^\\w.+-]", "_");
    Path path =
        directory.resolve(
            name.isEmpty()
                ? "profile"
                : name.substring(Math.max(0, name.length() - MAX_NAME_LENGTH)));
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
