package io.rankgrove.server.routes;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import io.javalin.http.UnsupportedMediaTypeResponse;
import io.rankgrove.intake.IntakeReport;
import io.rankgrove.server.access.Permission;
import io.rankgrove.views.option.Arguments;
import io.rankgrove.views.option.Option;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** What the routes that take data in have in common. */
abstract class SendingRoutes implements Routes {
  private final String path;
  private final List<Option<?>> options;

  SendingRoutes(String path, List<Option<?>> ownOptions) {
    this.path = path;
    options =
        Stream.concat(ownOptions.stream(), Stream.of(Requests.WAIT, Requests.TIMEOUT)).toList();
  }

  /** Reads the body, and sets the reply. The patience is for the merger, and may be zero. */
  abstract CompletableFuture<?> receive(Context request, Arguments given, Duration patience);

  @Override
  public final void addTo(RoutesConfig routes) {
    routes.post(path, this::handle, Permission.SEND);
  }

  @Override
  public final void describe(OpenApiDocument document) throws IOException {
    Routes.super.describe(document);
    document.addOptions(path, "post", options);
  }

  static HttpStatus status(IntakeReport report) {
    return report.pending() > 0 ? HttpStatus.ACCEPTED : HttpStatus.OK;
  }

  private void handle(Context request) {
    Arguments given = Requests.arguments(request, options);
    Duration patience = Requests.patience(given);
    checkEncoding(request);
    Replies.after(request, () -> receive(request, given, patience));
  }

  /** Gzip is told by the content, so the header matters only if it names something else. */
  static void checkEncoding(Context request) {
    String encoding = Objects.toString(request.header(Header.CONTENT_ENCODING), "");
    if (!encoding.matches("(?i)|identity|(x-)?gzip")) {
      throw new UnsupportedMediaTypeResponse(
          "the Content-Encoding '%s' is not supported; use gzip or none".formatted(encoding));
    }
  }
}
