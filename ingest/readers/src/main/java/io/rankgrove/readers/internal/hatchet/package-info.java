/** Reads frames in JSON: Hatchet's {@code to_json} and {@code to_literal}, and our own. */
@NullMarked
package io.rankgrove.readers.internal.hatchet;

import org.jspecify.annotations.NullMarked;
