/** The web page, whose files are resources of this package. */
@NullMarked
package io.rankgrove.server.page;

import org.jspecify.annotations.NullMarked;
