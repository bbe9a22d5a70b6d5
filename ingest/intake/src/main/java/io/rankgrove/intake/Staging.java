package io.rankgrove.intake;

import io.rankgrove.readers.internal.runs.ProfileFile;
import io.rankgrove.schemas.internal.EncodedPart;
import io.rankgrove.schemas.internal.InputRecords;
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
import java.util.function.Consumer;

/**
 * Profiles as encoded records in a temporary file, so that all are known to be sound before any is
 * sent, whatever their size. One thread fills it; any number may then read.
 */
public final class Staging implements AutoCloseable {
  private static final int BATCH_BYTES = 4 << 20;

  private final FileChannel file;

  /** Whole records that are delivered together. */
  public record Batch(long start, int length) {}

  /**
   * One version of one source.
   *
   * @param revision the record that voids its earlier versions
   */
  public record Entry(String name, List<Batch> batches, byte[] revision) {}

  private record Staged(Batch place, EncodedPart.Slot slot) {}

  private Staging(FileChannel file) {
    this.file = file;
  }

  public static Staging create() throws IOException {
    Path path = Files.createTempFile("rankgrove-", ".records");
    return new Staging(
        FileChannel.open(
            path,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE));
  }

  public Entry add(ProfileFile profile, String job) {
    return add(profile, job, profile.sequence());
  }

  /** Adds a profile under another sequence than its own. */
  public Entry add(ProfileFile profile, String job, long sequence) {
    List<Batch> batches = new ArrayList<>();
    String source = profile.source();
    encode(profile, job, source, sequence, part -> append(part.bytes(), batches));
    String name = profile.path().toString();
    return new Entry(
        name.equals("-") ? "standard input" : name,
        batches,
        InputRecords.revision(job, source, sequence));
  }

  /**
   * Adds profiles as one source, which its next version replaces whatever files that has. A source
   * has one fragment for a thread, so what several files have of a thread become parts of it.
   */
  public Entry addAsOne(List<ProfileFile> profiles, String job, UploadVersion version)
      throws IOException {
    String source = version.source();
    long sequence = version.sequence();
    List<Batch> separate = new ArrayList<>();
    List<Staged> staged = new ArrayList<>();
    Map<EncodedPart.Group, Integer> partCounts = new HashMap<>();
    for (ProfileFile profile : profiles) {
      encode(
          profile,
          job,
          source,
          sequence,
          part -> {
            partCounts.merge(part.slot().group(), 1, Integer::sum);
            staged.add(new Staged(append(part.bytes(), separate), part.slot()));
          });
    }
    List<Batch> joined = new ArrayList<>();
    Map<EncodedPart.Group, Integer> numbered = new HashMap<>();
    for (Staged record : staged) {
      EncodedPart.Group group = record.slot().group();
      int part = numbered.merge(group, 1, Integer::sum) - 1;
      append(
          record.slot().renumber(read(record.place()), part, partCounts.getOrDefault(group, 1)),
          joined);
    }
    return new Entry(source, joined, InputRecords.revision(job, source, sequence));
  }

  /** Sends an entry, and then voids its earlier versions. */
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
    return report.rejected() > 0 ? report : report.plus(intake.deliver(entry.revision(), left));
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

  private static void encode(
      ProfileFile profile, String job, String source, long sequence, Consumer<EncodedPart> parts) {
    profile.read(
        job,
        source,
        sequence,
        fragment -> InputRecords.partsOf(fragment).forEach(parts),
        ranges -> InputRecords.partsOf(ranges).forEach(parts));
  }

  /** Returns where the record lies. */
  private Batch append(byte[] record, List<Batch> batches) {
    try {
      Batch place = new Batch(file.position(), record.length);
      Batch open = new Batch(place.start(), 0);
      if (!batches.isEmpty()
          && batches.get(batches.size() - 1).length() + record.length <= BATCH_BYTES) {
        open = batches.remove(batches.size() - 1);
      }
      batches.add(new Batch(open.start(), open.length() + record.length));
      Channels.newOutputStream(file).write(record);
      return place;
    } catch (IOException e) {
      throw new UncheckedIOException(
          new IOException(
              "cannot write a temporary file in %s (%s); choose another place with JAVA_OPTS=-Djava.io.tmpdir=DIR"
                  .formatted(System.getProperty("java.io.tmpdir"), e.getMessage()),
              e));
    }
  }
}
