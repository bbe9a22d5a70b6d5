/** The JSON of speedscope, which py-spy, rbspy, pyinstrument and others write. */
@NullMarked
package io.rankgrove.readers.internal.speedscope;

import org.jspecify.annotations.NullMarked;
