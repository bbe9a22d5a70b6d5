/** Reads profile files into fragments. Start at {@link io.rankgrove.readers.Profiles}. */
@NullMarked
package io.rankgrove.readers;

import org.jspecify.annotations.NullMarked;
