package io.rankgrove.server.http;

import static java.util.Objects.requireNonNull;

import io.javalin.http.Context;
import io.javalin.router.Endpoint;
import io.rankgrove.server.backend.ServerMetrics;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;

/** Times every request, refused ones too. */
final class TimingFilter extends HttpFilter {
  private static final String ROUTE = "rankgrove.route";

  private final ServerMetrics metrics;

  TimingFilter(ServerMetrics metrics) {
    this.metrics = metrics;
  }

  static void noteRoute(Context request) {
    Endpoint route = requireNonNull(request.endpoints().matchedHttpEndpoint());
    request.attribute(ROUTE, route.method.name() + " " + route.path);
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain rest)
      throws IOException, ServletException {
    long startNs = System.nanoTime();
    try {
      rest.doFilter(request, response);
    } finally {
      String route = Objects.toString(request.getAttribute(ROUTE), "none");
      metrics.answered(route, response.getStatus(), Duration.ofNanos(System.nanoTime() - startNs));
    }
  }
}
