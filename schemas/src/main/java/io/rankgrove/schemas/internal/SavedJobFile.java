package io.rankgrove.schemas.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.model.internal.saved.JobSaver;
import io.rankgrove.model.internal.saved.SavedPiece;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.DigestInputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The file of a saved job, as docs/saved-jobs.md describes it. Frames and the end marker are those
 * of {@link SpoolFormat}.
 *
 * <pre>
 * "RGSAVED\n" | format: u32, little-endian | a frame per piece | end marker | SHA-256 of all before
 * </pre>
 */
public final class SavedJobFile {
  public static final String MAGIC = "RGSAVED\n";
  public static final String EXTENSION = ".rankgrove";

  private static final int FORMAT = 1;

  /** More than a piece's own fields and the {@link Restoration} around it take. */
  private static final int WRAPPING_BYTES = 4096;

  private static final int BUFFER_BYTES = 1 << 16;

  private SavedJobFile() {}

  /** Writes the job as it is now, and leaves the stream open. */
  public static void write(JobData job, OutputStream target) throws IOException {
    MessageDigest digest = sha256();
    OutputStream out =
        new DigestOutputStream(new BufferedOutputStream(target, BUFFER_BYTES), digest);
    out.write(MAGIC.getBytes(US_ASCII));
    out.write(littleEndian(new byte[Integer.BYTES]).putInt(FORMAT).array());
    try {
      JobSaver.save(
          job,
          new JobSaver.PieceSizes(
              InputRecords.TARGET_BYTES, InputRecords.MAX_BYTES - WRAPPING_BYTES),
          piece -> writeFrame(piece, out));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    out.write(SpoolFormat.endMarker());
    out.write(digest.digest());
    out.flush();
  }

  /**
   * Hands out the encoded pieces. Only its return shows that the file is whole.
   *
   * @return a positive number that tells this saved job from every other
   * @throws BadInputException with the place, if the file is damaged or of a newer format
   * @throws EOFException if it is cut short
   */
  public static long read(InputStream source, Consumer<byte[]> pieces) throws IOException {
    MessageDigest digest = sha256();
    InputStream in = new DigestInputStream(source, digest);
    readStart(in);
    long offset = (long) MAGIC.length() + Integer.BYTES;
    for (byte[] frame; (frame = readFrame(in, offset)) != null; offset += frame.length) {
      try {
        pieces.accept(SpoolFormat.record(frame, 0));
      } catch (InvalidFragmentException e) {
        throw e.after("byte " + offset + ": ").atPlace("byte " + offset);
      }
    }
    byte[] expected = digest.digest();
    if (!Arrays.equals(readFully(source, expected.length), expected)) {
      throw damaged(offset, "the checksum of the whole does not match");
    }
    if (source.read() >= 0) {
      throw damaged(offset, "more follows its end");
    }
    return (ByteBuffer.wrap(expected).getLong() >>> 1) | 1;
  }

  private static void writeFrame(SavedPiece piece, OutputStream out) {
    try {
      out.write(SpoolFormat.frames(List.of(SavedPieceCodec.encode(piece))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void readStart(InputStream in) throws IOException {
    if (!Arrays.equals(readFully(in, MAGIC.length()), MAGIC.getBytes(US_ASCII))) {
      throw new BadInputException(
          "it does not start as a saved job does; 'rankgrove jobs export' writes one");
    }
    long format = Integer.toUnsignedLong(littleEndian(readFully(in, Integer.BYTES)).getInt());
    if (format > FORMAT) {
      throw new BadInputException(
          "the saved job has format %s, and this release reads up to format %s; use the newer release that wrote it"
              .formatted(format, FORMAT));
    }
  }

  /** Null at the end marker. */
  private static byte @Nullable [] readFrame(InputStream in, long offset) throws IOException {
    byte[] head = readFully(in, SpoolFormat.FRAME_HEADER_BYTES);
    SpoolFormat.Found found = SpoolFormat.inspect(head, 0);
    if (found == SpoolFormat.Found.END) {
      return null;
    }
    int length = littleEndian(head).getInt();
    if (found == SpoolFormat.Found.DAMAGE) {
      throw damaged(
          offset, "a piece declares an impossible length of " + Integer.toUnsignedString(length));
    }
    byte[] piece = readFully(in, length);
    byte[] frame = ByteBuffer.allocate(head.length + length).put(head).put(piece).array();
    if (SpoolFormat.inspect(frame, 0) != SpoolFormat.Found.FRAME) {
      throw damaged(offset, "the checksum of a piece does not match");
    }
    return frame;
  }

  /** This reads in steps, so a false length allocates nothing. */
  private static byte[] readFully(InputStream in, int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException();
    }
    return bytes;
  }

  private static BadInputException damaged(long offset, String how) {
    return new BadInputException(
            "byte %s: the saved job is damaged: %s; copy or export it again".formatted(offset, how))
        .atPlace("byte " + offset);
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }
}
