/** What the formats share. Nothing here is a promise to users. */
@NullMarked
package io.rankgrove.readers.internal;

import org.jspecify.annotations.NullMarked;
