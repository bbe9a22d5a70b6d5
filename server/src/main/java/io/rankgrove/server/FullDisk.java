package io.rankgrove.server;

import io.rankgrove.model.internal.base.DiskErrors;
import io.rankgrove.model.internal.base.OperationFailedException;
import java.io.File;
import java.nio.file.Path;

/** Tells the user when a full disk is what a failure comes from. */
final class FullDisk {
  /** A write to a mapped file fails without saying why, so this little room counts as the cause. */
  private static final long NO_ROOM_BYTES = 1 << 20;

  private FullDisk() {}

  static void throwIfCauseOf(Throwable failure, Path directory) {
    File disk = directory.toFile();
    if (DiskErrors.isFull(failure)
        || (disk.getTotalSpace() > 0 && disk.getUsableSpace() < NO_ROOM_BYTES)) {
      throw new OperationFailedException(
          ("the disk or quota of the data directory %s is full; nothing that was acknowledged is"
                  + " lost; make room there without touching broker/, or move the directory to a"
                  + " larger disk and name it with --data, then start again")
              .formatted(directory),
          failure);
    }
  }
}
