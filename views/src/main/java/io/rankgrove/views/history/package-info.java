/** One call path's value over time. */
@NullMarked
package io.rankgrove.views.history;

import org.jspecify.annotations.NullMarked;
