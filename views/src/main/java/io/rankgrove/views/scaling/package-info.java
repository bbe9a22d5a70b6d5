/** How each call path scales: the command {@code model}. */
@NullMarked
package io.rankgrove.views.scaling;

import org.jspecify.annotations.NullMarked;
