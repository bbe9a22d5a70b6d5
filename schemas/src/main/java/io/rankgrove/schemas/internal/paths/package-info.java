/** The records of the paths topic. */
@NullMarked
package io.rankgrove.schemas.internal.paths;

import org.jspecify.annotations.NullMarked;
