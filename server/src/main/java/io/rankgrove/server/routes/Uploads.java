package io.rankgrove.server.routes;

import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.LengthRequiredResponse;
import io.javalin.http.UploadedFile;
import io.rankgrove.intake.UploadDirectory;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.OptionValue;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.Part;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;

/** Takes profile files, and the options for reading them, out of a request. */
final class Uploads {
  static final Option<String> FROM =
      Option.text(
          "from", "FORMAT", "The format of the uploads, if their content is not recognised.");
  private static final Option<String> COMPONENT =
      Option.of(
          Option.Kind.LIST,
          "component",
          "NAME",
          "Read only these timemory components of the uploads.",
          OptionValue::text);
  static final Option<String> RUN =
      Option.of(
          Option.Kind.LIST,
          "run",
          "RUN",
          "Of several runs or jobs, those with this name or KEY=VALUE.",
          OptionValue::text);

  static final List<Option<?>> OPTIONS = List.of(FROM, COMPONENT, RUN);

  private Uploads() {}

  /** A warning for each option that needs a file, if the request has none. */
  static List<Message> unused(Context request, Arguments given) {
    return request.isMultipartFormData() ? List.of() : given.unused("for jobs", FROM, COMPONENT);
  }

  static ReadOptions readOptions(Arguments given, Limits limits) {
    ReadOptions options =
        ReadOptions.DEFAULT
            .withLimits(UploadDirectory.readingLimits(limits))
            .withComponents(given.all(COMPONENT))
            .withRuns(given.all(RUN));
    return given.get(FROM).map(options::withFormat).orElse(options);
  }

  /** The files of a {@code multipart/form-data} body, by the name of their part. */
  static Map<String, List<UploadedFile>> parts(Context request, Limits limits) {
    long bytes = request.req().getContentLengthLong();
    if (bytes < 0) {
      throw new LengthRequiredResponse("an upload needs a Content-Length");
    }
    UploadDirectory.checkSize(bytes, limits);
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

  /** Call it after {@link #parts}, which refuses a broken form. */
  static void checkOnlyFiles(Context request) throws IOException {
    try {
      for (Part part : request.req().getParts()) {
        if (part.getSubmittedFileName() == null) {
          throw new BadInputException(
              "the form's field '%s' is no file; give parameters in the address, as in ?rank=3"
                  .formatted(part.getName()));
        }
      }
    } catch (ServletException e) {
      throw new IOException(e);
    }
  }

  static void store(List<UploadedFile> part, UploadDirectory directory) throws IOException {
    for (UploadedFile file : part) {
      try (InputStream content = file.content()) {
        directory.store(file.filename(), content);
      }
    }
  }
}
