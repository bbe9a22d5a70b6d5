package io.rankgrove.merge.internal.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/**
 * The files of one partition of a store, in {@code STAGE_PARTITION/rocksdb/STORE}. Beside RocksDB's
 * there is a stamp: a time at which the files had all that the changelog had. It is the stamp's
 * content, since a copy of the directory need not keep the times of its files.
 */
public record StoreDirectory(Path path) {
  private static final String STAMP = "in-sync-at";
  private static final String LAYOUT = "\\d+_\\d+/rocksdb/[^/]+";
  private static final int DEPTH = 3;

  /** Those in the directory that holds Kafka Streams' tasks. */
  public static List<StoreDirectory> allIn(Path tasks) throws IOException {
    if (!Files.isDirectory(tasks)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.walk(tasks, DEPTH)) {
      return entries
          .filter(entry -> tasks.relativize(entry).toString().matches(LAYOUT))
          .map(StoreDirectory::new)
          .toList();
    }
  }

  public String store() {
    return path.getFileName().toString();
  }

  public int partition() {
    String task = path.getName(path.getNameCount() - DEPTH).toString();
    return Integer.parseInt(task.substring(task.indexOf('_') + 1));
  }

  public void stamp() throws IOException {
    Files.writeString(path.resolve(STAMP), Long.toString(System.currentTimeMillis()));
  }

  /** False also without a readable stamp, as in a directory of format 1. */
  public boolean wasInSyncAfter(Instant time) {
    try {
      return Long.parseLong(Files.readString(path.resolve(STAMP))) > time.toEpochMilli();
    } catch (IOException | NumberFormatException unknown) {
      return false;
    }
  }

  /** The offset of the last record that the files have, if they tell. The store must be closed. */
  public OptionalLong offsetIn(TopicPartition changelog) {
    RocksDB.loadLibrary();
    List<ColumnFamilyHandle> opened = new ArrayList<>();
    try (DBOptions options = new DBOptions();
        ColumnFamilyOptions plain = new ColumnFamilyOptions();
        RocksDB database =
            RocksDB.openReadOnly(
                options,
                path.toString(),
                List.of(
                    new ColumnFamilyDescriptor(RocksDB.DEFAULT_COLUMN_FAMILY, plain),
                    new ColumnFamilyDescriptor("offsets".getBytes(UTF_8), plain)),
                opened)) {
      byte[] offset = database.get(opened.get(1), changelog.toString().getBytes(UTF_8));
      return offset == null
          ? OptionalLong.empty()
          : OptionalLong.of(ByteBuffer.wrap(offset).getLong());
    } catch (RocksDBException unreadable) {
      return OptionalLong.empty();
    }
  }

  /**
   * With the rest of its task's directory, since a task has one store. The store must be closed.
   */
  public void delete() throws IOException {
    // First, so that what a crash leaves of the files is not trusted.
    Files.deleteIfExists(path.resolve(STAMP));
    Utils.delete(path.resolve("../..").normalize().toFile());
  }

  boolean isEmpty() {
    String[] entries = path.toFile().list();
    return entries != null && entries.length == 0;
  }
}
