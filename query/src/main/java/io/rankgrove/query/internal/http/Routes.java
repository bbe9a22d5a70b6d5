package io.rankgrove.query.internal.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.config.RoutesConfig;

/**
 * A group of routes, listed in {@link ApiServer}. A resource in this package, named like the class
 * with {@code .yaml} added, holds its part of the OpenAPI document.
 *
 * <p>A handler refuses by throwing: see {@link ProblemDetails}.
 */
interface Routes {
  void addTo(RoutesConfig routes);

  /** Adds to the OpenAPI document what code defines, once the resource has been read into it. */
  default void describe(ObjectNode document) {}
}
