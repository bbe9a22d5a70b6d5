package io.rankgrove.server.routes;

import io.javalin.config.RoutesConfig;
import java.io.IOException;

/**
 * A group of routes, which {@code ApiServer} lists. A handler refuses by throwing: see {@code
 * ProblemDetails}. It must not block or read the body itself: see {@link Replies} and {@link
 * RequestBody}.
 */
public interface Routes {
  void addTo(RoutesConfig routes);

  /** Adds its part of the OpenAPI document: by default, the resource beside its class. */
  default void describe(OpenApiDocument document) throws IOException {
    document.addPartBeside(getClass());
  }
}
