package io.rankgrove.intake;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.rankgrove.schemas.internal.EncodedPart;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;

/**
 * Profiles as encoded records in a temporary file, so that all are known to be sound before any is
 * sent, whatever their size. One thread fills it; any number may then read.
 */
public final class Staging implements AutoCloseable {
  private static final int BATCH_BYTES = 4 << 20;

  private final FileChannel file;
  private final LongConsumer roomCheck;

  /** Whole records that are delivered together. */
  public record Batch(long start, int length) {}

  /**
   * The records of a file or an upload.
   *
   * @param notices the records that make them count, in place of any earlier version
   */
  public record Entry(String name, List<Batch> batches, List<byte[]> notices) {}

  /** One record, and where it lies. */
  record Staged(Batch place, EncodedPart.Slot slot) {}

  private Staging(FileChannel file, LongConsumer roomCheck) {
    this.file = file;
    this.roomCheck = roomCheck;
  }

  public static Staging create() throws IOException {
    return create(bytes -> {});
  }

  /** The check is told the size of each record before it is written, and refuses by throwing. */
  public static Staging create(LongConsumer roomCheck) throws IOException {
    Path path = Files.createTempFile("rankgrove-", ".records");
    return new Staging(
        FileChannel.open(
            path,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE),
        roomCheck);
  }

  /** Sends an entry, and then its notices. */
  public IntakeReport send(Entry entry, Intake intake, Duration patience)
      throws IOException, InterruptedException {
    IntakeReport report = IntakeReport.EMPTY;
    Duration left = patience;
    for (Batch batch : entry.batches()) {
      report = report.plus(intake.deliver(read(batch), left));
      // An absent merger is waited for only once.
      left = report.pending() > 0 ? Duration.ZERO : patience;
    }
    // A version that was refused must not take away the one before it.
    if (report.rejected() > 0) {
      return report;
    }
    ByteArrayOutputStream notices = new ByteArrayOutputStream();
    entry.notices().forEach(notices::writeBytes);
    return report.plus(intake.deliver(notices.toByteArray(), left));
  }

  public byte[] read(Batch batch) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(batch.length());
    while (bytes.hasRemaining()) {
      if (file.read(bytes, batch.start() + bytes.position()) < 0) {
        throw new EOFException("the temporary file of the records was cut short");
      }
    }
    return bytes.array();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  Entry entry(String name, List<Staged> records, List<byte[]> notices) {
    List<Batch> batches = new ArrayList<>();
    for (Staged record : records) {
      Batch next = record.place();
      Batch open = batches.isEmpty() ? null : batches.get(batches.size() - 1);
      if (open != null
          && open.start() + open.length() == next.start()
          && open.length() + next.length() <= BATCH_BYTES) {
        batches.set(batches.size() - 1, new Batch(open.start(), open.length() + next.length()));
      } else {
        batches.add(next);
      }
    }
    return new Entry(name, batches, notices);
  }

  Staged append(EncodedPart part) {
    roomCheck.accept(part.bytes().length);
    try {
      Batch place = new Batch(file.position(), part.bytes().length);
      Channels.newOutputStream(file).write(part.bytes());
      return new Staged(place, part.slot());
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  /** Stages the records again, with those of each thread numbered as the parts of one. */
  List<Staged> asParts(List<Staged> records) {
    Map<EncodedPart.Group, Integer> partCounts = new HashMap<>();
    records.forEach(record -> partCounts.merge(record.slot().group(), 1, Integer::sum));
    Map<EncodedPart.Group, Integer> numbered = new HashMap<>();
    List<Staged> parts = new ArrayList<>();
    try {
      for (Staged record : records) {
        EncodedPart.Group group = record.slot().group();
        int part = numbered.merge(group, 1, Integer::sum) - 1;
        byte[] bytes =
            record.slot().renumber(read(record.place()), part, partCounts.getOrDefault(group, 1));
        parts.add(append(new EncodedPart(bytes, record.slot())));
      }
    } catch (IOException e) {
      throw cannotWrite(e);
    }
    return parts;
  }

  /** Overwrites the start of a record's source, which precedes its slot. Both texts are ASCII. */
  void replaceSource(Staged record, String written, String sameLength) {
    try {
      byte[] head = read(new Batch(record.place().start(), record.slot().start()));
      long at = record.place().start() + new String(head, ISO_8859_1).lastIndexOf(written);
      for (ByteBuffer rest = ISO_8859_1.encode(sameLength); rest.hasRemaining(); ) {
        file.write(rest, at + rest.position());
      }
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  private static UncheckedIOException cannotWrite(IOException cause) {
    return new UncheckedIOException(
        new IOException(
            "cannot write a temporary file in %s (%s); choose another place with JAVA_OPTS=-Djava.io.tmpdir=DIR"
                .formatted(System.getProperty("java.io.tmpdir"), cause.getMessage()),
            cause));
  }
}
