/** Writes frames as weighted stacks, for pprof and speedscope. */
@NullMarked
package io.rankgrove.views.format.stacks;

import org.jspecify.annotations.NullMarked;
