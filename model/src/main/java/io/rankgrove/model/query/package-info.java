/** Call-path queries and row conditions, which choose the rows that a frame's filter keeps. */
@NullMarked
package io.rankgrove.model.query;

import org.jspecify.annotations.NullMarked;
