/** Sums jobs up across ranks, within bounds on memory and CPU, for the topology to publish. */
@NullMarked
package io.rankgrove.merge.internal.publish;

import org.jspecify.annotations.NullMarked;
