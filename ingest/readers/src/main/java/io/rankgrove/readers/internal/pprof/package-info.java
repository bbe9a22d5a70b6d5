/** Profiles in pprof's protocol buffer, {@code profile.proto}. */
@NullMarked
package io.rankgrove.readers.internal.pprof;

import org.jspecify.annotations.NullMarked;
