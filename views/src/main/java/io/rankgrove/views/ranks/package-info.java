/** How each call path is spread over the ranks. */
@NullMarked
package io.rankgrove.views.ranks;

import org.jspecify.annotations.NullMarked;
