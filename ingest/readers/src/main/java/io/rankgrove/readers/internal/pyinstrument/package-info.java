/** The JSON that pyinstrument renders. */
@NullMarked
package io.rankgrove.readers.internal.pyinstrument;

import org.jspecify.annotations.NullMarked;
