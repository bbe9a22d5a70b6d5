/** Turns what Pyroscope's agents send into records. */
@NullMarked
package io.rankgrove.intake.pyroscope;

import org.jspecify.annotations.NullMarked;
