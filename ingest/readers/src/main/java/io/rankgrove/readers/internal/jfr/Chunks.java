package io.rankgrove.readers.internal.jfr;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.FragmentMaker;
import io.rankgrove.readers.internal.ReadErrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;

/**
 * Checks a recording's chunk headers before the JDK's parser sees it. That parser waits for ever on
 * a chunk that is unfinished, and follows offsets that lead in a circle.
 *
 * <pre>
 * 0      4        8     16               24        32 ... 64     68
 * magic  version  size  last checkpoint  metadata  clocks state  events
 * </pre>
 *
 * Offsets count from the chunk's start. An event starts with its size and type, and a checkpoint
 * goes on with two times and the distance to the checkpoint before it.
 */
final class Chunks {
  static final String MAGIC = "FLR\0";

  private static final int HEADER_BYTES = 68;
  private static final int SIZE_AT = 8;
  private static final int CHECKPOINT_AT = 16;
  private static final int METADATA_AT = 24;
  private static final int STATE_AT = 64;
  private static final int FIELDS_BEFORE_DISTANCE = 4;
  private static final int DIGIT_BITS = 7;

  private Chunks() {}

  static void check(Path path) throws IOException {
    try (FileChannel file = FileChannel.open(path)) {
      for (long start = 0; start < file.size(); ) {
        start += checkChunk(file, start);
      }
    }
  }

  /** Every dump of a recording starts with the same chunk, and a later one has more after it. */
  static FragmentMaker.Moment moment(Path path) throws IOException {
    try (FileChannel file = FileChannel.open(path)) {
      return new FragmentMaker.Moment(recordingOf(read(file, 0)), file.size(), Set.of());
    }
  }

  /** What the dumps of one recording share, and no others, given the start of a file. */
  static String recordingOf(ByteBuffer start) {
    return "jfr " + ISO_8859_1.decode(start.slice(0, Math.min(start.limit(), STATE_AT)));
  }

  /** Returns its size. */
  private static long checkChunk(FileChannel file, long start) throws IOException {
    ByteBuffer header = read(file, start);
    long left = file.size() - start;
    if (!header.slice(0, MAGIC.length()).equals(ISO_8859_1.encode(MAGIC))) {
      throw problem(start, "no chunk of a flight recording starts here");
    }
    long size = header.getLong(SIZE_AT);
    if (left < HEADER_BYTES || size > left) {
      throw problem(file.size(), ReadErrors.CUT_SHORT);
    }
    if (header.get(STATE_AT) != 0 || header.getLong(METADATA_AT) == 0) {
      throw problem(
          start, "this chunk is unfinished; get a whole recording with jcmd PID JFR.dump");
    }
    long checkpoint = header.getLong(CHECKPOINT_AT);
    if (!isInside(header.getLong(METADATA_AT), size) || !isInside(checkpoint, size)) {
      throw problem(start, "the header of this chunk is corrupt");
    }
    for (long distance = -1; distance != 0; checkpoint += distance) {
      ByteBuffer event = read(file, start + checkpoint);
      for (int field = 0; field <= FIELDS_BEFORE_DISTANCE; field++) {
        distance = varint(event);
      }
      if (distance > 0 || !isInside(checkpoint + distance, size)) {
        throw problem(start + checkpoint, "this checkpoint is corrupt");
      }
    }
    return size;
  }

  private static boolean isInside(long offset, long size) {
    return offset >= HEADER_BYTES && offset < size;
  }

  /** Enough for a header, with zeros past the end of the file. */
  private static ByteBuffer read(FileChannel file, long position) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(HEADER_BYTES);
    while (file.read(bytes, position + bytes.position()) > 0) {}
    return bytes.clear();
  }

  /** Seven bits a byte, least first, but a ninth byte has eight. */
  private static long varint(ByteBuffer bytes) {
    long value = 0;
    for (int digit = 0; digit < Long.BYTES; digit++) {
      byte next = bytes.get();
      value |= (next & 0x7fL) << (digit * DIGIT_BITS);
      if (next >= 0) {
        return value;
      }
    }
    return value | ((long) bytes.get() << (Long.BYTES * DIGIT_BITS));
  }

  private static BadInputException problem(long offset, String cause) {
    return ReadErrors.at("byte " + offset, cause);
  }
}
