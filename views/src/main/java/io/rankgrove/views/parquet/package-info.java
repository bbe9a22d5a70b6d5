/** Writes tables as Apache Parquet. */
@NullMarked
package io.rankgrove.views.parquet;

import org.jspecify.annotations.NullMarked;
