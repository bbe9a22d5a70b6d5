package io.rankgrove.server.routes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;

/**
 * A group of routes, listed in {@code ApiServer}. A resource in this package, named like the class
 * with {@code .yaml} added, holds its part of the OpenAPI document.
 *
 * <p>A handler refuses by throwing: see {@code ProblemDetails}.
 */
public interface Routes {
  void addTo(RoutesConfig routes);

  /** Adds to the OpenAPI document what code defines, once the resource has been read into it. */
  default void describe(ObjectNode document) {}
}
