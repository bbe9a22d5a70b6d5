/** Options, and the values that users type for them. */
@NullMarked
package io.rankgrove.views.option;

import org.jspecify.annotations.NullMarked;
