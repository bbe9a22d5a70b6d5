/** Finds a server, and calls it. */
@NullMarked
package io.rankgrove.remote;

import org.jspecify.annotations.NullMarked;
