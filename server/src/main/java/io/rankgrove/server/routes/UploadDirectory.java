package io.rankgrove.server.routes;

import io.javalin.http.ContentTooLargeResponse;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.LengthRequiredResponse;
import io.javalin.http.UploadedFile;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Uploaded files of one run. Readers take paths, so they lie on disk until this is closed. */
final class UploadDirectory implements AutoCloseable {
  private static final int MAX_NAME_LENGTH = 200;

  private final Path directory;
  private final String name;
  private final List<Path> files = new ArrayList<>();

  /** The name is what messages call the files together. */
  UploadDirectory(String name) throws IOException {
    this.name = name;
    directory =
        Files.createDirectory(Files.createTempDirectory("rankgrove-upload-").resolve(safe(name)));
  }

  /** The files of a {@code multipart/form-data} body, by the name of their part. */
  static Map<String, List<UploadedFile>> parts(Context request, Limits limits) {
    long bytes = request.req().getContentLengthLong();
    if (bytes < 0) {
      throw new LengthRequiredResponse("an upload needs a Content-Length");
    }
    checkSize(bytes, limits);
    try {
      return request.uploadedFileMap();
    } catch (Exception e) {
      // Javalin throws the servlet's checked exceptions without declaring them. Jetty then drops
      // the connection, and a client that is not told would lose its next request.
      request.header(Header.CONNECTION, "close");
      throw new BadInputException(
          "the body is no sound multipart/form-data of at most 1,000 parts", e);
    }
  }

  static void checkSize(long bytes, Limits limits) {
    long limit = limits.get(Limit.UPLOAD_BYTES);
    if (bytes > limit) {
      throw new ContentTooLargeResponse(
          String.format(
              Locale.ROOT,
              "the upload has at least %,d bytes, past the limit of %,d; send the files with 'rankgrove ingest', or start the server with --limit %s=N",
              bytes,
              limit,
              Limit.UPLOAD_BYTES.option()));
    }
  }

  void store(List<UploadedFile> parts) throws IOException {
    for (UploadedFile part : parts) {
      try (InputStream content = part.content()) {
        store(part.filename(), content);
      }
    }
  }

  /** Returns the file's size. */
  long store(String fileName, InputStream content) throws IOException {
    String safe = safe(fileName);
    Path path = directory.resolve(safe);
    for (int number = files.size() + 1; Files.exists(path); number++) {
      path = directory.resolve(number + "_" + safe);
    }
    files.add(path);
    return Files.copy(content, path);
  }

  List<Path> files() {
    return files;
  }

  /** What to give a reader: the only file, or else the directory. */
  Path source() {
    return files.size() == 1 ? files.get(0) : directory;
  }

  /** A reader's message without the server's own paths. */
  String reword(String message) {
    return message.replace(directory + File.separator, "").replace(directory.toString(), name);
  }

  @Override
  public void close() throws IOException {
    for (Path file : files) {
      Files.deleteIfExists(file);
    }
    Files.delete(directory);
    Files.delete(directory.resolveSibling(""));
  }

  /** Keeps what it can of a name, by which readers tell ranks and parameters and group files. */
  private static String safe(String sent) {
    String name = sent.replaceAll("^\\.+|[^\\w.,+-]", "_");
    return name.isEmpty()
        ? "profile"
        : name.substring(Math.max(0, name.length() - MAX_NAME_LENGTH));
  }
}
