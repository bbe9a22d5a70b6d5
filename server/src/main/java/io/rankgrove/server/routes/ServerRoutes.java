package io.rankgrove.server.routes;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.ServiceUnavailableResponse;
import io.rankgrove.server.access.Caller;
import io.rankgrove.server.access.Permission;
import io.rankgrove.server.backend.Backend;
import io.rankgrove.server.pressure.Capacity;
import io.rankgrove.views.option.EnumWords;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Tells of the server itself. */
public final class ServerRoutes implements Routes {
  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

  private static final int PROBES_AT_ONCE = 8;

  /** Readiness asks the other instances, and so may block. */
  private final Capacity probes =
      new Capacity(
          PROBES_AT_ONCE,
          Duration.ofSeconds(5),
          () -> new ServiceUnavailableResponse("the partitions' owners are slow to answer"));

  private final Backend backend;

  public ServerRoutes(Backend backend) {
    this.backend = backend;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get("/health/live", request -> request.json(Map.of("status", "live")));
    routes.get(
        "/health/ready", request -> Replies.after(request, () -> probes.run(() -> ready(request))));
    // Senders ask for this to learn whether they are let in.
    routes.get(
        "/api/v1/kafka",
        request -> request.json(backend.cluster().kafka()),
        Permission.READ,
        Permission.SEND);
    routes.get("/api/v1/caller", ServerRoutes::describeCaller, Permission.values());
    routes.get(
        "/metrics",
        request -> request.contentType(PROMETHEUS_TEXT).result(backend.metrics().scrape()));
  }

  private static void describeCaller(Context request) {
    Set<Permission> permissions = Caller.of(request).permissions();
    request.json(Map.of("permissions", permissions.stream().sorted().map(EnumWords::of).toList()));
  }

  private Context ready(Context request) {
    Optional<String> reason = backend.cluster().whyNotReady();
    if (reason.isPresent()) {
      throw new ServiceUnavailableResponse(reason.get());
    }
    return request.json(Map.of("status", "ready"));
  }
}
