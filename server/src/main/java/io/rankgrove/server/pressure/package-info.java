/** The bounds on what requests may take: places, heap, disk and the merger's backlog. */
@NullMarked
package io.rankgrove.server.pressure;

import org.jspecify.annotations.NullMarked;
