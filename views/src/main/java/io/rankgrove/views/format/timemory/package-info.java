/** timemory's two JSON layouts. */
@NullMarked
package io.rankgrove.views.format.timemory;

import org.jspecify.annotations.NullMarked;
