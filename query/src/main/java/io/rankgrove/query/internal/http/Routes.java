package io.rankgrove.query.internal.http;

import io.javalin.config.RoutesConfig;

/**
 * A group of routes, listed in {@link ApiServer}. A resource in this package, named like the class
 * with {@code .yaml} added, holds its part of the OpenAPI document.
 *
 * <p>A handler refuses by throwing: see {@link ProblemDetails}.
 */
interface Routes {
  void addTo(RoutesConfig routes);
}
