/** Finds the profiles among paths, sorts them into runs, and reads each by its format. */
@NullMarked
package io.rankgrove.readers.internal.runs;

import org.jspecify.annotations.NullMarked;
