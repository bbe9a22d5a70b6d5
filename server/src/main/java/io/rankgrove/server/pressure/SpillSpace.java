package io.rankgrove.server.pressure;

import java.util.concurrent.Semaphore;

/** The heap and disk for bodies that are still arriving and replies not yet read. Thread-safe. */
public final class SpillSpace {
  private static final int HEAP_BYTES = 32 << 20;

  /** The temporary directory may be in memory, where free space says too little. */
  private static final int REPLY_FILE_MIB = 2 << 10;

  private final Disk disk;
  private final Semaphore heapBytes = new Semaphore(HEAP_BYTES);
  private final Semaphore replyFileMib = new Semaphore(REPLY_FILE_MIB);

  public SpillSpace(Disk disk) {
    this.disk = disk;
  }

  public Disk disk() {
    return disk;
  }

  public SpillBuffer forBody() {
    return new SpillBuffer(
        heapBytes, new Semaphore(Integer.MAX_VALUE), () -> disk.hasRoomFor(SpillBuffer.MIB));
  }

  /** It stops at twice the reserve, so that slow readers never take the room of intake. */
  public SpillBuffer forReply() {
    return new SpillBuffer(
        heapBytes, replyFileMib, () -> disk.hasRoomFor(disk.reserveBytes() + SpillBuffer.MIB));
  }
}
