package io.rankgrove.cli.internal.ingest;

import io.rankgrove.cli.internal.CommandFailedException;
import io.rankgrove.readers.ProfileFile;
import io.rankgrove.schemas.internal.InputRecords;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/**
 * Profiles as encoded records in a temporary file, so that all are known to be sound before any is
 * sent, whatever their size. One thread fills it; any number may then read.
 */
public final class Spool implements AutoCloseable {
  private static final int BATCH_BYTES = 4 << 20;

  private final FileChannel file;
  private final List<Entry> entries = new ArrayList<>();

  /** Whole records that are delivered together. */
  record Batch(long start, int length) {}

  /**
   * One profile.
   *
   * @param revision the record that voids its earlier versions
   */
  record Entry(String name, List<Batch> batches, byte[] revision) {}

  private Spool(FileChannel file) {
    this.file = file;
  }

  public static Spool create() throws IOException {
    Path path = Files.createTempFile("rankgrove-", ".spool");
    return new Spool(
        FileChannel.open(
            path,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE));
  }

  public void add(ProfileFile profile, String job) {
    List<Batch> batches = new ArrayList<>();
    profile.read(
        job,
        fragment -> InputRecords.of(fragment).forEach(record -> append(record, batches)),
        ranges -> InputRecords.of(ranges).forEach(record -> append(record, batches)));
    String name = profile.path().toString();
    entries.add(
        new Entry(
            name.equals("-") ? "standard input" : name,
            batches,
            InputRecords.revision(job, profile.source(), profile.sequence())));
  }

  List<Entry> entries() {
    return entries;
  }

  byte[] read(Batch batch) throws IOException {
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

  private void append(byte[] record, List<Batch> batches) {
    try {
      Batch open = new Batch(file.position(), 0);
      if (!batches.isEmpty()
          && batches.get(batches.size() - 1).length() + record.length <= BATCH_BYTES) {
        open = batches.remove(batches.size() - 1);
      }
      batches.add(new Batch(open.start(), open.length() + record.length));
      Channels.newOutputStream(file).write(record);
    } catch (IOException e) {
      throw new CommandFailedException(
          "cannot write a temporary file in %s (%s); choose another place with JAVA_OPTS=-Djava.io.tmpdir=DIR"
              .formatted(System.getProperty("java.io.tmpdir"), e.getMessage()),
          e);
    }
  }
}
