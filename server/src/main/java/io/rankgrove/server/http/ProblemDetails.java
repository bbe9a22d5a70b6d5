package io.rankgrove.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.JavalinConfig;
import io.javalin.http.ExceptionHandler;
import io.javalin.http.Header;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.http.MethodNotAllowedResponse;
import io.rankgrove.client.UnreachableException;
import io.rankgrove.intake.TooLargeException;
import io.rankgrove.merge.internal.topology.NotReadyException;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Wording;
import io.rankgrove.model.frame.FrameTooLargeException;
import io.rankgrove.server.backend.ServerMetrics;
import io.rankgrove.server.pressure.OverloadedException;
import io.rankgrove.server.routes.CallerWording;
import io.rankgrove.server.routes.PyroscopeRoutes;
import io.rankgrove.server.routes.QueryGate;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.eclipse.jetty.ee10.servlet.ServletContextResponse;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers every failure as RFC 9457 says: 400 for a {@link BadInputException}, 413 for a body and
 * 422 for a frame that is too large, 429 under load, 503 while the merger or Kafka is away or if
 * load stops a request half way, the status of an {@link HttpResponseException}, and 500 for the
 * rest. Pyroscope's call gets the same statuses, with a body as the Connect protocol has it.
 */
final class ProblemDetails {
  private static final Logger LOG = LoggerFactory.getLogger(ProblemDetails.class);
  static final String CONTENT_TYPE = "application/problem+json";
  private static final int JETTY_ABORT = -1;

  private ProblemDetails() {}

  static void install(JavalinConfig config, ServerMetrics metrics) {
    ExceptionHandler<Exception> handler =
        (e, request) -> {
          Throwable failure = e instanceof CompletionException ? requireNonNull(e.getCause()) : e;
          if (failure instanceof OverloadedException refusal) {
            metrics.refused(refusal.shortage());
          }
          answer(request.res(), failure, CallerWording.of(request));
        };
    config.routes.exception(Exception.class, handler);
    // Without its own entry, Javalin would answer this one itself.
    config.routes.exception(HttpResponseException.class, handler);
    config.router.javaLangErrorHandler(ProblemDetails::answer);
    config.jetty.modifyServer(server -> server.setErrorHandler(ProblemDetails::answerForJetty));
  }

  static void answer(HttpServletResponse response, Throwable failure) {
    answer(response, failure, CallerWording.API);
  }

  private static void answer(HttpServletResponse response, Throwable failure, Wording wording) {
    try {
      if (response.isCommitted()) {
        // A status of success has gone out. Only a broken connection can still tell the client.
        LOG.warn("A reply broke off", failure);
        response.sendError(JETTY_ABORT);
      } else {
        replace(response, failure, wording);
      }
    } catch (IOException e) {
      LOG.debug("The client left before its answer", e);
    }
  }

  private static void replace(HttpServletResponse response, Throwable failure, Wording wording)
      throws IOException {
    Problem problem =
        failure instanceof BadInputException bad ? problem(bad, wording) : problem(failure);
    String connection = response.getHeader(Header.CONNECTION);
    response.reset();
    if (connection != null) {
      response.setHeader(Header.CONNECTION, connection);
    }
    if (failure instanceof OverloadedException refusal) {
      response.setHeader(
          Header.RETRY_AFTER, Long.toString(refusal.shortage().retryAfter().toSeconds()));
    } else if (problem.status() == HttpStatus.SERVICE_UNAVAILABLE.getCode()
        && !(failure instanceof QueryGate.TimedOut)) {
      response.setHeader(Header.RETRY_AFTER, "1");
    } else if (problem.status() == HttpStatus.UNAUTHORIZED.getCode()) {
      response.setHeader(Header.WWW_AUTHENTICATE, "Bearer");
    } else if (failure instanceof MethodNotAllowedResponse refusal) {
      response.setHeader(
          Header.ALLOW,
          String.join(", ", refusal.getDetails().values()).replace("GET", "GET, HEAD"));
    }
    send(response, problem);
  }

  private static void send(HttpServletResponse response, Problem problem) throws IOException {
    response.setStatus(problem.status());
    boolean isConnect =
        Request.getPathInContext(
                ServletContextResponse.getServletContextResponse(response).getRequest())
            .equals(PyroscopeRoutes.PUSH_PATH);
    response.setContentType(isConnect ? "application/json" : CONTENT_TYPE);
    response.getOutputStream().write(isConnect ? problem.toConnectJson() : problem.toJson());
    response.getOutputStream().close();
  }

  /** For requests that never reach a route, such as one whose address is too long. */
  private static boolean answerForJetty(Request request, Response response, Callback done) {
    String detail = String.valueOf(request.getAttribute(ErrorHandler.ERROR_MESSAGE));
    response.getHeaders().put(Header.CONTENT_TYPE, CONTENT_TYPE);
    response.write(true, ByteBuffer.wrap(new Problem(response.getStatus(), detail).toJson()), done);
    return true;
  }

  private static Problem problem(BadInputException failure, Wording wording) {
    HttpStatus status =
        failure instanceof TooLargeException
            ? HttpStatus.CONTENT_TOO_LARGE
            : failure instanceof FrameTooLargeException
                ? HttpStatus.UNPROCESSABLE_CONTENT
                : HttpStatus.BAD_REQUEST;
    Map<String, String> fields = new LinkedHashMap<>();
    failure.option().ifPresent(option -> fields.put("option", option));
    if (failure.isNoMatch()) {
      fields.put("cause", "no-match");
    }
    failure.limit().ifPresent(limit -> fields.put("limit", limit.option()));
    failure.file().ifPresent(file -> fields.put("file", file));
    failure.place().ifPresent(place -> fields.put("place", place));
    return new Problem(status.getCode(), failure.message().in(wording), fields);
  }

  private static Problem problem(Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof HttpResponseException refusal) {
      return new Problem(refusal.getStatus(), message);
    }
    if (failure instanceof OverloadedException refusal) {
      return new Problem(
          (refusal.isPartlyStored() ? HttpStatus.SERVICE_UNAVAILABLE : HttpStatus.TOO_MANY_REQUESTS)
              .getCode(),
          message,
          Map.of("cause", refusal.shortage().name().toLowerCase(Locale.ROOT)));
    }
    if (failure instanceof QueryGate.TimedOut
        || failure instanceof NotReadyException
        || failure instanceof UnreachableException) {
      return new Problem(HttpStatus.SERVICE_UNAVAILABLE.getCode(), message);
    }
    LOG.error("A request failed", failure);
    return new Problem(
        HttpStatus.INTERNAL_SERVER_ERROR.getCode(),
        failure instanceof OutOfMemoryError
            ? "the server ran out of memory; ask for less, or give it more with JAVA_OPTS=-Xmx8g"
            : "the server failed with " + failure.getClass().getSimpleName() + "; see its log");
  }

  private record Problem(int status, String detail, Map<String, String> fields) {
    Problem(int status, String detail) {
      this(status, detail, Map.of());
    }

    /** Its callers retry by the code, so a body that is too large must not be an exhaustion. */
    byte[] toConnectJson() {
      String code =
          switch (HttpStatus.forStatus(status)) {
            case UNAUTHORIZED -> "unauthenticated";
            case FORBIDDEN -> "permission_denied";
            case REQUEST_TIMEOUT -> "deadline_exceeded";
            case METHOD_NOT_ALLOWED, UNSUPPORTED_MEDIA_TYPE -> "unimplemented";
            case TOO_MANY_REQUESTS -> "resource_exhausted";
            case SERVICE_UNAVAILABLE -> "unavailable";
            case INTERNAL_SERVER_ERROR -> "internal";
            default -> "invalid_argument";
          };
      ObjectNode json = JsonNodeFactory.instance.objectNode();
      return json.put("code", code).put("message", detail).toString().getBytes(UTF_8);
    }

    byte[] toJson() {
      ObjectNode json =
          JsonNodeFactory.instance
              .objectNode()
              .put("type", "about:blank")
              .put("title", HttpStatus.forStatus(status).getMessage())
              .put("status", status)
              .put("detail", detail);
      fields.forEach(json::put);
      return json.toString().getBytes(UTF_8);
    }
  }
}
