/** Writes frames in the output formats. Every writer streams, and none recurses. */
@NullMarked
package io.rankgrove.query.internal.format;

import org.jspecify.annotations.NullMarked;
