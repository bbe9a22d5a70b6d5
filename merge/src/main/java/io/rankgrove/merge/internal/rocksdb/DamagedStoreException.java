package io.rankgrove.merge.internal.rocksdb;

import java.nio.file.Path;
import org.apache.kafka.streams.errors.InvalidStateStoreException;
import org.rocksdb.RocksDBException;

/** A store's files cannot be read. No job is to blame, and the changelog can rebuild the store. */
public final class DamagedStoreException extends InvalidStateStoreException {
  private final String directory;

  DamagedStoreException(Path directory, RocksDBException cause) {
    super("the store in " + directory + " is damaged (" + cause.getMessage() + ")", cause);
    this.directory = directory.toString();
  }

  public Path directory() {
    return Path.of(directory);
  }
}
