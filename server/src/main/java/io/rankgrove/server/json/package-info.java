/** The JSON bodies that the server writes and the command line reads. */
@NullMarked
package io.rankgrove.server.json;

import org.jspecify.annotations.NullMarked;
