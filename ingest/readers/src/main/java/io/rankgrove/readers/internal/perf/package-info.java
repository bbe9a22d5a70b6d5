/** The text that {@code perf script} prints. */
@NullMarked
package io.rankgrove.readers.internal.perf;

import org.jspecify.annotations.NullMarked;
