package io.rankgrove.server.routes;

import com.fasterxml.jackson.databind.JsonNode;
import io.javalin.config.RoutesConfig;
import java.io.IOException;
import java.util.List;

/** Serves the OpenAPI document. */
public final class OpenApiRoutes implements Routes {
  private final List<Routes> others;

  public OpenApiRoutes(List<Routes> others) {
    this.others = others;
  }

  @Override
  public void addTo(RoutesConfig routes) {
    routes.get("/api/v1/openapi.json", request -> request.json(document()));
  }

  private JsonNode document() throws IOException {
    OpenApiDocument document = new OpenApiDocument();
    describe(document);
    for (Routes group : others) {
      group.describe(document);
    }
    return document.toJson();
  }
}
