/** Algorithms and containers that know nothing of call trees. */
@NullMarked
package io.rankgrove.model.internal.base;

import org.jspecify.annotations.NullMarked;
