package io.rankgrove.schemas.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.RejectReason;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;

/**
 * The segments of a spool directory, as docs/watch.md describes them.
 *
 * <pre>
 * segment     "RGSPOOL1" | frame ... | end marker
 * frame       length: u32 | CRC-32 of the record: u32 | record        little-endian
 * end marker  0: u32      | 0xFFFFFFFF: u32
 * </pre>
 */
public final class SpoolFormat {
  /** A writer starts the next segment rather than append to one that is past this size. */
  public static final int ROTATE_BYTES = 4 << 20;

  /** A writer starts the next segment rather than append to one that is older than this. */
  public static final Duration ROTATE_AFTER = Duration.ofMinutes(5);

  /** No writer appends to a segment that has not changed for this long. */
  public static final Duration ABANDONED_AFTER = Duration.ofHours(1);

  public static final int FRAME_HEADER_BYTES = 2 * Integer.BYTES;

  private static final String MAGIC = "RGSPOOL1";
  private static final Pattern NEWER_MAGIC = Pattern.compile("RGSPOOL([2-9])");
  private static final int END_CHECKSUM = 0xFFFFFFFF;
  private static final Pattern NAME = Pattern.compile("([\\w-]+)\\.(\\d{6,18})\\.spool");

  /** What the bytes at some place in a segment are. */
  public enum Found {
    FRAME,
    END,
    /** The start of a frame whose rest is not there, or not yet. */
    PARTIAL,
    DAMAGE
  }

  /** The name of a segment: its writer's stem, and its number among that writer's segments. */
  public record Name(String stem, long number) {
    public static Optional<Name> parse(String fileName) {
      Matcher name = NAME.matcher(fileName);
      return name.matches()
          ? Optional.of(new Name(name.group(1), Long.parseLong(name.group(2))))
          : Optional.empty();
    }

    public String fileName() {
      return String.format(Locale.ROOT, "%s.%06d.spool", stem, number);
    }
  }

  private SpoolFormat() {}

  /** What a segment starts with. */
  public static byte[] magic() {
    return MAGIC.getBytes(US_ASCII);
  }

  /** For at least as many bytes as the {@link #magic}, which they do not start with. */
  public static String whyNoSegment(byte[] start) {
    Matcher newer = NEWER_MAGIC.matcher(new String(start, 0, MAGIC.length(), US_ASCII));
    return newer.matches()
        ? "the segment has format %s, and this release reads up to format 1; use the newer release that wrote it"
            .formatted(newer.group(1))
        : "it does not start as a spool segment does";
  }

  /** The frames of these records, for one write. */
  public static byte[] frames(List<byte[]> records) {
    int bytes = records.stream().mapToInt(record -> FRAME_HEADER_BYTES + record.length).sum();
    ByteBuffer frames = ByteBuffer.allocate(bytes).order(LITTLE_ENDIAN);
    for (byte[] record : records) {
      frames.putInt(record.length).putInt(checksum(record, 0, record.length)).put(record);
    }
    return frames.array();
  }

  public static byte[] endMarker() {
    return ByteBuffer.allocate(FRAME_HEADER_BYTES).putInt(0).putInt(END_CHECKSUM).array();
  }

  /** Tells what starts at a position. */
  public static Found inspect(byte[] bytes, int at) {
    int available = bytes.length - at - FRAME_HEADER_BYTES;
    if (available < 0) {
      return Found.PARTIAL;
    }
    int length = intAt(bytes, at);
    int checksum = intAt(bytes, at + Integer.BYTES);
    if (length == 0 && checksum == END_CHECKSUM) {
      return Found.END;
    }
    if (length <= 0 || length > InputRecords.MAX_BYTES) {
      return Found.DAMAGE;
    }
    if (length > available) {
      return Found.PARTIAL;
    }
    return checksum == checksum(bytes, at + FRAME_HEADER_BYTES, length)
        ? Found.FRAME
        : Found.DAMAGE;
  }

  /** The record of the {@link Found#FRAME} at a position. */
  public static byte[] record(byte[] bytes, int at) {
    byte[] record = new byte[intAt(bytes, at)];
    System.arraycopy(bytes, at + FRAME_HEADER_BYTES, record, 0, record.length);
    return record;
  }

  /**
   * The address of a record that a spool may hold. Whoever can write to the directory must not
   * delete or restore a job with the rights of the one who sends it.
   *
   * @throws InvalidFragmentException for any other record
   */
  public static RecordAddress addressOf(byte[] record) {
    RecordAddress address = RecordAddress.of(record);
    return switch (address.type()) {
      case JOB_DELETION ->
          throw RejectReason.BAD_FIELD.because(
              "a spool cannot delete the job '%s'; use 'rankgrove jobs delete'", address.job());
      case RESTORATION ->
          throw RejectReason.BAD_FIELD.because(
              "a spool cannot restore the job '%s'; ingest its saved file", address.job());
      case JOB_EDIT ->
          throw RejectReason.BAD_FIELD.because(
              "a spool cannot edit the job '%s'; use 'rankgrove jobs'", address.job());
      default -> address;
    };
  }

  /** The first position from here on that holds a whole frame, or -1. */
  public static int findFrame(byte[] bytes, int from) {
    for (int at = from; at + FRAME_HEADER_BYTES < bytes.length; at++) {
      // Looking for the record's marker first spares a checksum at nearly every byte.
      if (RecordType.isMarkerAt(bytes, at + FRAME_HEADER_BYTES)
          && inspect(bytes, at) == Found.FRAME) {
        return at;
      }
    }
    return -1;
  }

  private static int intAt(byte[] bytes, int at) {
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getInt(at);
  }

  private static int checksum(byte[] bytes, int from, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, from, length);
    return (int) crc.getValue();
  }
}
