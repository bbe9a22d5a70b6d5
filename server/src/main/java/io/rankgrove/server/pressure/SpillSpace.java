package io.rankgrove.server.pressure;

import java.util.concurrent.Semaphore;

/** The heap and disk for bodies that are still arriving and replies not yet read. Thread-safe. */
public final class SpillSpace {
  private static final int HEAP_BYTES = 32 << 20;

  /** The temporary directory may be in memory, where free space says too little. */
  private static final int REPLY_FILE_MIB = 2 << 10;

  private static final int LEAST_BODY_FILE_MIB = 2 << 10;

  private final Disk disk;
  private final Semaphore bodyFileMib;
  private final Semaphore heapBytes = new Semaphore(HEAP_BYTES);
  private final Semaphore replyFileMib = new Semaphore(REPLY_FILE_MIB);

  SpillSpace(Disk disk, int bodyFileMib) {
    this.disk = disk;
    this.bodyFileMib = new Semaphore(bodyFileMib);
  }

  /** One with room for at least two bodies of this size. */
  public static SpillSpace forBodiesOf(long mostBytes, Disk disk) {
    long mib = Math.max(LEAST_BODY_FILE_MIB, 2 * (mostBytes / SpillBuffer.MIB + 1));
    return new SpillSpace(disk, (int) Math.min(Integer.MAX_VALUE, mib));
  }

  /** Says why a body's buffer takes no more. */
  public OverloadedException refusal(long bodyBytes) {
    return disk.hasRoomFor(SpillBuffer.MIB)
        ? new OverloadedException(
            OverloadedException.Shortage.BUSY,
            "too many large bodies are arriving at once; send it again soon")
        : disk.refusal(bodyBytes);
  }

  public Disk disk() {
    return disk;
  }

  public SpillBuffer forBody() {
    return new SpillBuffer(heapBytes, bodyFileMib, () -> disk.hasRoomFor(SpillBuffer.MIB));
  }

  /** It stops at twice the reserve, so that slow readers never take the room of intake. */
  public SpillBuffer forReply() {
    return new SpillBuffer(
        heapBytes, replyFileMib, () -> disk.hasRoomFor(disk.reserveBytes() + SpillBuffer.MIB));
  }
}
