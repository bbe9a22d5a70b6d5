/** The layout of a partition's jobs in RocksDB: its keys, values and scans. */
@NullMarked
package io.rankgrove.merge.internal.store;

import org.jspecify.annotations.NullMarked;
