/** Writes frames as timemory's flat and tree JSON. */
@NullMarked
package io.rankgrove.query.internal.timemory;

import org.jspecify.annotations.NullMarked;
