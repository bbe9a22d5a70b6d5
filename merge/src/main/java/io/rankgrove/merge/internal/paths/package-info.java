/** Keeps the paths topic equal to the merged trees. */
@NullMarked
package io.rankgrove.merge.internal.paths;

import org.jspecify.annotations.NullMarked;
