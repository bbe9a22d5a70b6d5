/** Views across ranks: how each call path's value is spread, and which rank holds the job up. */
@NullMarked
package io.rankgrove.model.ranks;

import org.jspecify.annotations.NullMarked;
