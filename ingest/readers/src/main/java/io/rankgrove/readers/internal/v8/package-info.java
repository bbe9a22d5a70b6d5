/** The profiles of V8's sampler, by themselves or inside a trace. */
@NullMarked
package io.rankgrove.readers.internal.v8;

import org.jspecify.annotations.NullMarked;
