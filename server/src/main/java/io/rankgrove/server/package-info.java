/** Starts, connects and stops the parts of a running server. */
@NullMarked
package io.rankgrove.server;

import org.jspecify.annotations.NullMarked;
