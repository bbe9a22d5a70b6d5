/** Statistics across ranks, as the topic of merged trees has them. */
@NullMarked
package io.rankgrove.model.internal.summary;

import org.jspecify.annotations.NullMarked;
