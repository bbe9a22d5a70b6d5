/** Codecs that Rankgrove's own modules share. Nothing here is a promise to other programs. */
@NullMarked
package io.rankgrove.schemas.internal;

import org.jspecify.annotations.NullMarked;
