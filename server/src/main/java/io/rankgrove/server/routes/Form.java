package io.rankgrove.server.routes;

import io.javalin.http.Context;
import io.rankgrove.intake.UploadDirectory;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.base.DiskErrors;
import io.rankgrove.server.pressure.OverloadedException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.eclipse.jetty.http.MultiPart;
import org.eclipse.jetty.http.MultiPartConfig;
import org.eclipse.jetty.http.MultiPartFormData;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.Attributes;

/** The parts of a {@code multipart/form-data} body, which lie on disk until this is closed. */
final class Form implements AutoCloseable {
  private static final int MAX_PARTS = 1_000;
  private static final int SMALL_PART_BYTES = 4 << 10;

  private final MultiPartFormData.Parts parts;

  Form(Context request, RequestBody body) {
    MultiPartConfig config =
        new MultiPartConfig.Builder()
            .location(Path.of(System.getProperty("java.io.tmpdir")))
            .maxParts(MAX_PARTS)
            .maxSize(Long.MAX_VALUE)
            .maxPartSize(Long.MAX_VALUE)
            .maxMemoryPartSize(SMALL_PART_BYTES)
            .useFilesForPartsWithoutFileName(true)
            .build();
    try {
      parts =
          MultiPartFormData.getParts(
              Content.Source.from(body), new Attributes.Mapped(), request.contentType(), config);
    } catch (RuntimeException e) {
      if (DiskErrors.isFull(e)) {
        throw new OverloadedException(
            OverloadedException.Shortage.DISK,
            "the disk or quota of the server's temporary directory is full; free space there");
      }
      if (e.getCause() instanceof FileSystemException notTheSendersFault) {
        throw new UncheckedIOException(notTheSendersFault);
      }
      throw new BadInputException(
          "the body is no sound multipart/form-data of at most 1,000 parts", e);
    }
  }

  /** Stores the files of the parts whose names are wanted. */
  void store(Predicate<String> wanted, UploadDirectory directory) throws IOException {
    for (MultiPart.Part part : parts) {
      if (part.getFileName() != null && wanted.test(part.getName())) {
        store(part, part.getFileName(), directory);
      }
    }
  }

  /** Stores the first part of each of these names, file or not, and says where. */
  Map<String, Path> storeFields(List<String> names, UploadDirectory directory) throws IOException {
    Map<String, Path> stored = new HashMap<>();
    for (String name : names) {
      MultiPart.Part part = parts.getFirst(name);
      if (part != null) {
        store(part, name, directory);
        stored.put(name, directory.latest());
      }
    }
    return stored;
  }

  private static void store(MultiPart.Part part, String fileName, UploadDirectory directory)
      throws IOException {
    try (InputStream content = Content.Source.asInputStream(part.createContentSource())) {
      directory.store(fileName, content);
    }
  }

  void checkOnlyFiles() {
    for (MultiPart.Part part : parts) {
      if (part.getFileName() == null) {
        throw new BadInputException(
            "the form's field '%s' is no file; give parameters in the address, as in ?rank=3"
                .formatted(part.getName()));
      }
    }
  }

  @Override
  public void close() {
    parts.close();
  }
}
