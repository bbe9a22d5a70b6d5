/** Who may do what on a server, and the record of who deleted what. */
@NullMarked
package io.rankgrove.server.access;

import org.jspecify.annotations.NullMarked;
