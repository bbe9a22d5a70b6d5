/** RocksDB under the stores: its memory, its files, and whether they can be trusted. */
@NullMarked
package io.rankgrove.merge.internal.rocksdb;

import org.jspecify.annotations.NullMarked;
