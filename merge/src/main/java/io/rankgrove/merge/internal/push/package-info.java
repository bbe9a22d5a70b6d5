/** Gives ranks and sequences to the profiles of senders that know neither. */
@NullMarked
package io.rankgrove.merge.internal.push;

import org.jspecify.annotations.NullMarked;
