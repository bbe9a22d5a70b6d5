/** Reads the two JSON layouts that Hatchet writes: {@code to_json} and {@code to_literal}. */
@NullMarked
package io.rankgrove.readers.internal.hatchet;

import org.jspecify.annotations.NullMarked;
