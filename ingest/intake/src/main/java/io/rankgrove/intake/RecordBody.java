package io.rankgrove.intake;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.Message;
import io.rankgrove.schemas.internal.ContainerRecords;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.JsonRecords;
import io.rankgrove.schemas.internal.RecordType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;

/**
 * The forms in which records can be posted. They are told by their first bytes, because curl and
 * many libraries send a Content-Type that the user never chose.
 */
public final class RecordBody {
  private RecordBody() {}

  /** Whether it is as {@link Intake} takes it. */
  public static boolean isPlain(byte[] body) {
    return RecordType.isMarkerAt(body, 0);
  }

  /** The records of any form in single-object encoding, one after another. */
  public static byte[] toPlain(byte[] sent) {
    byte[] body = isGzipped(sent) ? gunzip(sent) : sent;
    if (isPlain(body)) {
      return body;
    }
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    Consumer<byte[]> records =
        record -> {
          checkSize(plain.size() + (long) record.length, "the body, once encoded as Avro,");
          plain.writeBytes(record);
        };
    try {
      if (ContainerRecords.isContainer(body)) {
        ContainerRecords.read(body, Intake.MAX_BYTES, records);
      } else if (JsonRecords.mayBeJson(body)) {
        JsonRecords.read(body, records);
      } else {
        throw new BadInputException(
            "the body is %s; send records in Avro's single-object encoding, an Avro container file or JSON, as with curl --data-binary @FILE"
                .formatted(body.length == 0 ? "empty" : "in no known form"));
      }
    } catch (TooLargeException e) {
      throw e;
    } catch (BadInputException e) {
      throw e.after("nothing was stored: ");
    }
    return plain.toByteArray();
  }

  /** Throws {@link BadInputException} if plain records cannot be told apart. */
  public static List<byte[]> separate(byte[] records) {
    List<byte[]> separate = new ArrayList<>();
    ByteBuffer rest = ByteBuffer.wrap(records);
    while (rest.hasRemaining()) {
      int start = rest.position();
      try {
        byte[] record = InputRecords.next(rest);
        InputRecords.checkSize(record);
        separate.add(record);
      } catch (InvalidFragmentException e) {
        throw new BadInputException(
            "nothing was stored, because of record %s at byte %s: %s"
                .formatted(separate.size() + 1, start, e.getMessage()),
            e);
      }
    }
    return separate;
  }

  public static void checkSize(long bytes, String what) {
    if (bytes > Intake.MAX_BYTES) {
      throw new TooLargeException(
          Message.of(
              "%s is past the limit of %,d bytes; spread the records over several requests",
              what, Intake.MAX_BYTES));
    }
  }

  private static boolean isGzipped(byte[] body) {
    return body.length >= 2
        && ((body[0] & 0xFF) | (body[1] & 0xFF) << Byte.SIZE) == GZIPInputStream.GZIP_MAGIC;
  }

  private static byte[] gunzip(byte[] sent) {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(sent))) {
      byte[] body = in.readNBytes(Intake.MAX_BYTES + 1);
      checkSize(body.length, "the body, once unpacked,");
      return body;
    } catch (IOException e) {
      throw new BadInputException(
          "nothing was stored: the gzip data is corrupt or cut short; with curl, send it by --data-binary",
          e);
    }
  }
}
