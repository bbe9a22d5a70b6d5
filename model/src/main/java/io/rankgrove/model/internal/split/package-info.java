/** Cuts fragments and time ranges into parts that fit a record. */
@NullMarked
package io.rankgrove.model.internal.split;

import org.jspecify.annotations.NullMarked;
