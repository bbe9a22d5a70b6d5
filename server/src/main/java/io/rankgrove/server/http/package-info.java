/** The HTTP server: whom it admits, how much at once, and how it refuses. */
@NullMarked
package io.rankgrove.server.http;

import org.jspecify.annotations.NullMarked;
