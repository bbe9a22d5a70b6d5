package io.rankgrove.query.internal.http;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Header;
import io.javalin.json.JavalinJackson;
import io.javalin.util.JavalinException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;

/** The HTTP server. */
public final class ApiServer implements AutoCloseable {
  /** Call-path queries travel in the address, and warnings in the reply's headers. */
  private static final int MAX_HEADER_BYTES = 64 << 10;

  private final Javalin javalin;

  private ApiServer(Javalin javalin) {
    this.javalin = javalin;
  }

  /**
   * Starts to listen, on any free port if the address has port 0.
   *
   * @throws BindException if the address cannot be had
   */
  public static ApiServer start(InetSocketAddress address, Backend backend) throws BindException {
    return start(address, routes(backend));
  }

  static ApiServer start(InetSocketAddress address, List<Routes> routes) throws BindException {
    Javalin javalin = create(routes);
    try {
      return new ApiServer(javalin.start(address.getHostString(), address.getPort()));
    } catch (JavalinException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new BindException(
          "cannot listen on %s:%s (%s)"
              .formatted(address.getHostString(), address.getPort(), cause.getMessage()));
    }
  }

  static List<Routes> routes(Backend backend) {
    List<Routes> routes = new ArrayList<>();
    routes.add(new JobRoutes(backend.jobs()));
    routes.add(new FrameRoutes(backend.jobs(), backend.limits()));
    routes.add(new ReportRoutes(backend.jobs(), backend.limits()));
    routes.add(new IntakeRoutes(backend.intake()));
    routes.add(new ServerRoutes(backend));
    routes.add(new OpenApiRoutes(List.copyOf(routes)));
    return routes;
  }

  static Javalin create(List<Routes> routes) {
    return Javalin.create(
        config -> {
          configure(config);
          ProblemDetails.install(config);
          routes.forEach(group -> group.addTo(config.routes));
        });
  }

  public int port() {
    return javalin.port();
  }

  @Override
  public void close() {
    javalin.stop();
  }

  private static void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.prefer405over404 = true;
    // A failure can then take back what a handler has written and not yet sent.
    config.http.compressionStrategy = CompressionStrategy.NONE;
    config.jsonMapper(new JavalinJackson(new ObjectMapper(), false));
    config.jetty.modifyHttpConfiguration(
        http -> {
          http.setRequestHeaderSize(MAX_HEADER_BYTES);
          http.setMaxResponseHeaderSize(MAX_HEADER_BYTES);
        });
    // Labels are users' text, which a browser must not take for a page.
    config.routes.before(request -> request.header(Header.X_CONTENT_TYPE_OPTIONS, "nosniff"));
  }
}
