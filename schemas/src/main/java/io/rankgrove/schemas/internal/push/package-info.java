/** How a profile travels that has no rank and no sequence yet. */
@NullMarked
package io.rankgrove.schemas.internal.push;

import org.jspecify.annotations.NullMarked;
