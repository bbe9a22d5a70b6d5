package io.rankgrove.query.internal.http;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.ServiceUnavailableResponse;
import java.util.Map;

/** Tells of the server itself. */
final class ServerRoutes implements Routes {
  private final Backend backend;

  ServerRoutes(Backend backend) {
    this.backend = backend;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get("/health/live", request -> request.json(Map.of("status", "live")));
    routes.get("/health/ready", this::ready);
    routes.get(
        "/api/v1/kafka", request -> request.json(Map.of("bootstrap", backend.bootstrap().get())));
  }

  private void ready(Context request) {
    if (!backend.jobs().isReady()) {
      throw new ServiceUnavailableResponse("the merger is starting or restoring its state");
    }
    request.json(Map.of("status", "ready"));
  }
}
