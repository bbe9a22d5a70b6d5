/** What the readers of traces share: time ranges by thread, and the call trees of their nesting. */
@NullMarked
package io.rankgrove.readers.internal.trace;

import org.jspecify.annotations.NullMarked;
