/** Calls a server. */
@NullMarked
package io.rankgrove.cli.internal.remote;

import org.jspecify.annotations.NullMarked;
