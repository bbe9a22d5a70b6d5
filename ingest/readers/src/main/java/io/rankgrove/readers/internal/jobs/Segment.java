package io.rankgrove.readers.internal.jobs;

import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.SpoolFormat;
import io.rankgrove.schemas.internal.SpoolFormat.Found;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How far a spool segment has been read. Immutable, so that a reading is kept only once its records
 * are acknowledged.
 *
 * @param offset where the next frame starts
 * @param damage the first thing that had to be skipped
 */
public record Segment(long offset, State state, @Nullable String damage) {
  public static final Segment UNREAD = new Segment(0, State.OPEN, null);

  private static final int FRAME_BYTES = SpoolFormat.FRAME_HEADER_BYTES + InputRecords.MAX_BYTES;

  /** Any frame that starts in the first half of a window ends within it. */
  private static final int WINDOW_BYTES = 2 * FRAME_BYTES;

  /** What stands at the offset. */
  public enum State {
    /** Nothing yet. */
    OPEN,
    /** What did not fit into this reading. */
    MORE,
    /** Part of a frame, as a writer leaves it in the middle of a write or when it is killed. */
    PARTIAL,
    /** Bytes that are no frame. A network file system may show such for a moment. */
    UNREADABLE,
    ENDED
  }

  /** Whether it stands at something that it cannot read. */
  public boolean isStuck() {
    return state == State.PARTIAL || state == State.UNREADABLE;
  }

  /**
   * Hands out the next records, up to 16 MB of them.
   *
   * @param skipDamage whether to look for whole frames beyond what cannot be read
   */
  public Segment readOn(Path file, boolean skipDamage, Consumer<byte[]> records)
      throws IOException {
    byte[] window = window(file);
    boolean toTheEnd = window.length < WINDOW_BYTES;
    Segment found = this;
    int at = 0;
    if (offset == 0) {
      byte[] magic = SpoolFormat.magic();
      if (window.length < magic.length) {
        return this;
      }
      if (!Arrays.equals(window, 0, magic.length, magic, 0, magic.length)) {
        return skipDamage
            ? damaged(SpoolFormat.whyNoSegment(window)).at(0, State.ENDED)
            : at(0, State.UNREADABLE);
      }
      at = magic.length;
    }
    while (at < window.length && (toTheEnd || at < FRAME_BYTES)) {
      Found next = SpoolFormat.inspect(window, at);
      if (next == Found.END) {
        return found.at(offset + at, State.ENDED);
      }
      if (next == Found.FRAME) {
        byte[] record = SpoolFormat.record(window, at);
        records.accept(record);
        at += SpoolFormat.FRAME_HEADER_BYTES + record.length;
        continue;
      }
      int resume = skipDamage ? resume(window, at, toTheEnd) : -1;
      if (resume < 0) {
        return found.at(offset + at, next == Found.PARTIAL ? State.PARTIAL : State.UNREADABLE);
      }
      found = found.damagedAt(offset + at);
      at = resume;
    }
    return found.at(offset + at, toTheEnd ? State.OPEN : State.MORE);
  }

  /** The last word on a segment that will not grow. */
  public Segment finished() {
    return (state == State.UNREADABLE ? damagedAt(offset) : this).at(offset, State.ENDED);
  }

  public Segment damaged(String how) {
    return damage == null ? new Segment(offset, state, how) : this;
  }

  private Segment damagedAt(long place) {
    return damaged("the frame at byte " + place + " has a wrong length or checksum");
  }

  private Segment at(long place, State standing) {
    return new Segment(place, standing, damage);
  }

  /** Where to read on after damage, or -1. */
  private static int resume(byte[] window, int damaged, boolean toTheEnd) {
    int frame = SpoolFormat.findFrame(window, damaged + 1);
    if (!toTheEnd) {
      return frame < 0 ? FRAME_BYTES : Math.min(frame, FRAME_BYTES);
    }
    int last = window.length - SpoolFormat.FRAME_HEADER_BYTES;
    return frame < 0 && last > damaged && SpoolFormat.inspect(window, last) == Found.END
        ? last
        : frame;
  }

  /** Takes the size from the open file, since the one in a listing may come from a stale cache. */
  private byte[] window(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      long unread = Math.max(0, channel.size() - offset);
      ByteBuffer window = ByteBuffer.allocate((int) Math.min(unread, WINDOW_BYTES));
      while (window.hasRemaining()) {
        if (channel.read(window, offset + window.position()) < 0) {
          throw new IOException(file + ": it shrank while it was read");
        }
      }
      return window.array();
    }
  }
}
