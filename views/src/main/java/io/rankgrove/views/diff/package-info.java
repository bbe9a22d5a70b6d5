/** What changed between runs. */
@NullMarked
package io.rankgrove.views.diff;

import org.jspecify.annotations.NullMarked;
