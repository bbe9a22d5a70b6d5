package io.rankgrove.server.http;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Header;
import io.javalin.json.JavalinJackson;
import io.javalin.util.JavalinException;
import io.rankgrove.server.backend.Backend;
import io.rankgrove.server.routes.AlertRoutes;
import io.rankgrove.server.routes.ExportRoutes;
import io.rankgrove.server.routes.IntakeRoutes;
import io.rankgrove.server.routes.JobCopies;
import io.rankgrove.server.routes.JobEditRoutes;
import io.rankgrove.server.routes.JobRoutes;
import io.rankgrove.server.routes.MemoryBudget;
import io.rankgrove.server.routes.OpenApiRoutes;
import io.rankgrove.server.routes.PageRoutes;
import io.rankgrove.server.routes.PeerRoutes;
import io.rankgrove.server.routes.ProfileRoutes;
import io.rankgrove.server.routes.PyroscopeRoutes;
import io.rankgrove.server.routes.QueryGate;
import io.rankgrove.server.routes.RejectionRoutes;
import io.rankgrove.server.routes.RequestBody;
import io.rankgrove.server.routes.Routes;
import io.rankgrove.server.routes.ServerRoutes;
import io.rankgrove.server.routes.ViewRoutes;
import io.rankgrove.views.Views;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** The HTTP server. */
public final class ApiServer implements AutoCloseable {
  /** Call-path queries travel in the address, and warnings in the reply's headers. */
  private static final int MAX_HEADER_BYTES = 64 << 10;

  /** The ranks of a job connect at the same moment. */
  private static final int ACCEPT_QUEUE = 1_024;

  private final Javalin javalin;

  private ApiServer(Javalin javalin) {
    this.javalin = javalin;
  }

  /**
   * Starts to listen, on any free port if the address has port 0.
   *
   * @throws BindException if the address cannot be had
   */
  public static ApiServer start(HttpSettings settings, Backend backend) throws BindException {
    return start(settings, backend, routes(settings, backend));
  }

  static ApiServer start(HttpSettings settings, Backend backend, List<Routes> routes)
      throws BindException {
    InetSocketAddress address = settings.address();
    try {
      return new ApiServer(create(settings, backend, routes).start());
    } catch (JavalinException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new BindException(
          "cannot listen on %s:%s (%s)"
              .formatted(
                  address.getAddress().getHostAddress(), address.getPort(), cause.getMessage()));
    }
  }

  static List<Routes> routes(HttpSettings settings, Backend backend) {
    List<Routes> routes = new ArrayList<>();
    JobCopies copies = new JobCopies(backend, System::nanoTime);
    routes.add(new JobRoutes(backend.jobs(), copies));
    routes.add(new JobEditRoutes(backend));
    routes.add(new ExportRoutes(backend.jobs(), copies));
    QueryGate gate = new QueryGate(settings.maxQueries(), settings.queryTimeout());
    MemoryBudget memory = new MemoryBudget(Runtime.getRuntime().maxMemory());
    Views.ALL.forEach(view -> routes.add(new ViewRoutes(view, backend, copies, gate, memory)));
    routes.add(new IntakeRoutes(backend));
    routes.add(new ProfileRoutes(backend));
    routes.add(new PyroscopeRoutes(backend));
    routes.add(new AlertRoutes(backend));
    routes.add(new RejectionRoutes(backend.cluster(), backend.jobs(), gate));
    routes.add(new PeerRoutes(backend));
    routes.add(new ServerRoutes(backend));
    routes.add(new PageRoutes());
    routes.add(new OpenApiRoutes(List.copyOf(routes)));
    return routes;
  }

  static Javalin create(HttpSettings settings, Backend backend, List<Routes> routes) {
    return Javalin.create(
        config -> {
          configure(config);
          config.jetty.addConnector((server, http) -> connector(settings, server, http));
          config.jetty.modifyServer(
              server ->
                  server.setHandler(
                      new TimingHandler(
                          backend.metrics(), new SlowReaderHandler(backend.spill()))));
          config.routes.beforeMatched(TimingHandler::noteRoute);
          config.routes.beforeMatched(AccessFilter::checkPermission);
          config.routes.after(RequestBody::discardIfRefused);
          for (Filter filter : List.of(new AccessFilter(settings), new HeadFilter())) {
            config.jetty.modifyServletContextHandler(
                handler -> handler.addFilter(filter, "/*", EnumSet.of(DispatcherType.REQUEST)));
          }
          ProblemDetails.install(config, backend.metrics());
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

  private static ServerConnector connector(
      HttpSettings settings, Server server, HttpConfiguration http) {
    SslContextFactory.Server tls = null;
    if (settings.tls() != null) {
      tls = new SslContextFactory.Server();
      tls.setSslContext(settings.tls());
      // Which names the server goes by is for AccessFilter to say, not for the certificate.
      http.addCustomizer(new SecureRequestCustomizer(/* sniHostCheck= */ false));
    }
    ServerConnector connector = new ServerConnector(server, tls, new HttpConnectionFactory(http));
    connector.setHost(settings.address().getAddress().getHostAddress());
    connector.setAcceptQueueSize(ACCEPT_QUEUE);
    connector.setPort(settings.address().getPort());
    return connector;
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
