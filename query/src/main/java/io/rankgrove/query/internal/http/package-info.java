/** The HTTP API: one {@code Routes} class per group of routes, each with its OpenAPI text. */
@NullMarked
package io.rankgrove.query.internal.http;

import org.jspecify.annotations.NullMarked;
