/** What the routes work on. */
@NullMarked
package io.rankgrove.server.backend;

import org.jspecify.annotations.NullMarked;
