/**
 * The jobs of a partition while they merge: sums on the heap, checkpoints, replay and snapshots.
 */
@NullMarked
package io.rankgrove.merge.internal.active;

import org.jspecify.annotations.NullMarked;
