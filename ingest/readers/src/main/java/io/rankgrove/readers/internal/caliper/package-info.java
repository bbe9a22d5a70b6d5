/** Reads Caliper's streams and json-split files, and Spot's databases of them. */
@NullMarked
package io.rankgrove.readers.internal.caliper;

import org.jspecify.annotations.NullMarked;
