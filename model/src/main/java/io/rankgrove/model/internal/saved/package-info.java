/** Takes a merged job apart into the pieces of a saved job, and puts it together again. */
@NullMarked
package io.rankgrove.model.internal.saved;

import org.jspecify.annotations.NullMarked;
