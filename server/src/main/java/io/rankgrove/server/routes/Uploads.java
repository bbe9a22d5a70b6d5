package io.rankgrove.server.routes;

import io.javalin.http.Context;
import io.javalin.http.LengthRequiredResponse;
import io.rankgrove.intake.UploadDirectory;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.server.backend.Backend;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import io.rankgrove.views.option.OptionValue;
import java.util.List;
import java.util.concurrent.CompletableFuture;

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

  static CompletableFuture<RequestBody> receive(Context request, Backend backend) {
    long declared = request.req().getContentLengthLong();
    if (declared < 0 && request.isMultipartFormData()) {
      throw new LengthRequiredResponse("an upload needs a Content-Length");
    }
    UploadDirectory.checkSize(declared, backend.limits());
    requireRoomFor(Math.max(0, declared), backend);
    return RequestBody.receive(
        request, backend.spill(), bytes -> UploadDirectory.checkSize(bytes, backend.limits()));
  }

  /** An upload lies on disk twice while it is taken out of its body. */
  static void requireRoomFor(long bytes, Backend backend) {
    backend.spill().disk().requireRoomFor(2 * bytes);
  }
}
