package io.rankgrove.server.pressure;

import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.server.pressure.OverloadedException.Shortage;
import java.io.File;
import java.nio.file.Path;
import java.util.function.LongSupplier;

/**
 * A file system that requests must not fill.
 *
 * @param description what lies there, for a refusal
 * @param reserveBytes what stays free for the merger, the broker and deletions
 */
public record Disk(String description, LongSupplier freeBytes, long reserveBytes) {
  private static final long USUAL_RESERVE_BYTES = 512 << 20;
  private static final int SMALL_DISK_RESERVE_DIVISOR = 8;

  public static Disk ofData(Path directory) {
    return of("the data directory", directory.toFile());
  }

  public static Disk ofTemporaryFiles() {
    return ofTemporaryFiles(new File(System.getProperty("java.io.tmpdir")));
  }

  static Disk ofTemporaryFiles(File directory) {
    if (!directory.mkdirs() && !directory.isDirectory()) {
      throw new OperationFailedException(
          "cannot create the temporary directory %s; choose another with JAVA_OPTS=-Djava.io.tmpdir=DIR"
              .formatted(directory));
    }
    return of("the directory for uploads", directory);
  }

  /** A file system that reports no size, as some in user space do, is never taken to be full. */
  private static Disk of(String role, File directory) {
    return new Disk(
        role + ", " + directory + ",",
        () -> directory.getTotalSpace() == 0 ? Long.MAX_VALUE : directory.getUsableSpace(),
        Math.min(USUAL_RESERVE_BYTES, directory.getTotalSpace() / SMALL_DISK_RESERVE_DIVISOR));
  }

  /** Throws unless so much can be written with the reserve left free. */
  public void requireRoomFor(long bytes) {
    if (!hasRoomFor(bytes)) {
      throw refusal(bytes);
    }
  }

  public OverloadedException refusal(long bytes) {
    return new OverloadedException(
        Shortage.DISK,
        "the disk of %s is nearly full: it has %,d MiB free, and the server takes this request only with %,d; delete jobs or free space there"
            .formatted(
                description, freeBytes.getAsLong() >> 20, ((bytes + reserveBytes) >> 20) + 1));
  }

  boolean hasRoomFor(long bytes) {
    return freeBytes.getAsLong() - reserveBytes >= bytes;
  }
}
