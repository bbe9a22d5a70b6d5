/** The SQLite exports of Nsight Systems. */
@NullMarked
package io.rankgrove.readers.internal.nsight;

import org.jspecify.annotations.NullMarked;
