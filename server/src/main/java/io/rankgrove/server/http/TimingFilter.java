package io.rankgrove.server.http;

import io.javalin.http.Context;
import io.javalin.http.MethodNotAllowedResponse;
import io.javalin.router.Endpoint;
import io.rankgrove.server.backend.ServerMetrics;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;

/** Times every request, refused ones too. */
final class TimingFilter extends HttpFilter {
  private static final String ROUTE = "rankgrove.route";

  private final ServerMetrics metrics;

  TimingFilter(ServerMetrics metrics) {
    this.metrics = metrics;
  }

  static void noteRoute(Context request) {
    Endpoint route = request.endpoints().matchedHttpEndpoint();
    if (route == null) {
      // Javalin would answer HEAD with 200 and not run the route, even a failing probe.
      throw new MethodNotAllowedResponse("ask with GET", Map.of("availableMethods", "GET"));
    }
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
