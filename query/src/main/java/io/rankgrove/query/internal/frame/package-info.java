/** What a user asks of a frame, in the same words on the command line and in a URL. */
@NullMarked
package io.rankgrove.query.internal.frame;

import org.jspecify.annotations.NullMarked;
