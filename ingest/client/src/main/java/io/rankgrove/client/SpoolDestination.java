package io.rankgrove.client;

import io.rankgrove.schemas.internal.SpoolFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Appends to one segment of a spool directory at a time. */
final class SpoolDestination implements RecordDestination {
  private final Path directory;
  private final LongSupplier epochMs;
  private final String stem = UUID.randomUUID().toString();
  private long number;
  private @Nullable OutputStream segment;
  private long bytes;
  private long openedMs;

  /** The clock is the wall's, which goes on while the machine sleeps, as a file's age does. */
  SpoolDestination(Path directory, LongSupplier epochMs) {
    this.directory = directory;
    this.epochMs = epochMs;
  }

  @Override
  public void store(List<byte[]> records) throws IOException {
    // Writing to a segment that someone has removed would succeed, and reach nobody.
    if (bytes > SpoolFormat.ROTATE_BYTES
        || epochMs.getAsLong() - openedMs > SpoolFormat.ROTATE_AFTER.toMillis()
        || (segment != null && !Files.exists(current()))) {
      finish();
    }
    try {
      byte[] frames = SpoolFormat.frames(records);
      (segment == null ? open() : segment).write(frames);
      bytes += frames.length;
    } catch (IOException e) {
      leave(new byte[0]);
      throw new IOException("the spool directory " + directory + " cannot be written: " + e, e);
    }
  }

  @Override
  public void finish() {
    leave(SpoolFormat.endMarker());
  }

  private OutputStream open() throws IOException {
    number++;
    segment = SpoolFiles.create(current());
    openedMs = epochMs.getAsLong();
    segment.write(SpoolFormat.magic());
    return segment;
  }

  /** A full disk must not fill up with segments that hold nothing. */
  private void leave(byte[] ending) {
    try (OutputStream left = segment) {
      if (left != null && bytes == 0) {
        Files.deleteIfExists(current());
      } else if (left != null) {
        left.write(ending);
      }
    } catch (IOException e) {
      // The next segment, or its age, tells the reader that this one has ended.
    }
    segment = null;
    bytes = 0;
  }

  private Path current() {
    return directory.resolve(new SpoolFormat.Name(stem, number - 1).fileName());
  }
}
