package io.rankgrove.server.http;

import static java.util.Objects.requireNonNull;

import io.javalin.http.Context;
import io.javalin.router.Endpoint;
import io.rankgrove.server.backend.ServerMetrics;
import java.time.Duration;
import java.util.Objects;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Times every request until its reply has gone out, refused ones too. */
final class TimingHandler extends Handler.Wrapper {
  private static final String ROUTE = "rankgrove.route";

  private final ServerMetrics metrics;

  TimingHandler(ServerMetrics metrics, Handler next) {
    super(next);
    this.metrics = metrics;
  }

  static void noteRoute(Context request) {
    Endpoint route = requireNonNull(request.endpoints().matchedHttpEndpoint());
    request.attribute(ROUTE, route.method.name() + " " + route.path);
  }

  @Override
  public boolean handle(Request request, Response response, Callback done) throws Exception {
    long startNs = System.nanoTime();
    Runnable count =
        () ->
            metrics.answered(
                Objects.toString(request.getAttribute(ROUTE), "none"),
                response.getStatus(),
                Duration.ofNanos(System.nanoTime() - startNs));
    return super.handle(request, response, Callback.from(count, done));
  }
}
