/** The layout of a partition's jobs in RocksDB: writing it and reading it. */
@NullMarked
package io.rankgrove.merge.internal.store;

import org.jspecify.annotations.NullMarked;
