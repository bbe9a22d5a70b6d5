/** The routes of the HTTP API. */
@NullMarked
package io.rankgrove.server.routes;

import org.jspecify.annotations.NullMarked;
