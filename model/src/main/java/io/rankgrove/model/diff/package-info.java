/** What changed between runs, call path by call path. */
@NullMarked
package io.rankgrove.model.diff;

import org.jspecify.annotations.NullMarked;
