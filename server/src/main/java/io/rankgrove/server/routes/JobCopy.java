package io.rankgrove.server.routes;

import io.javalin.http.NotFoundResponse;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.readers.internal.jobs.SavedJobLoader;
import io.rankgrove.schemas.internal.SavedJobFile;
import io.rankgrove.server.pressure.Capacity;
import io.rankgrove.server.pressure.Disk;
import io.rankgrove.server.pressure.Futures;
import io.rankgrove.server.pressure.OverloadedException;
import io.rankgrove.server.pressure.OverloadedException.Shortage;
import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.ref.SoftReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * A saved job in a temporary file that has no name, so that it goes with the process however that
 * ends. Thread-safe.
 */
final class JobCopy implements Futures.Resource {
  private final Capacity turn =
      new Capacity(
          1,
          Duration.ofMinutes(1),
          () ->
              new OverloadedException(
                  Shortage.BUSY, "earlier questions of this copy are running; ask again soon"));

  /** Not a channel, which the interrupt of one question's time-out would close. */
  private final RandomAccessFile file;

  private final Limits limits;
  private SoftReference<JobData> read = new SoftReference<>(null);
  private boolean isClosed;

  JobCopy(JobData job, Disk disk, Limits limits) throws IOException {
    this.limits = limits;
    Path path = Files.createTempFile("rankgrove-copy-", SavedJobFile.EXTENSION);
    try {
      file = new RandomAccessFile(path.toFile(), "rw");
    } finally {
      Files.delete(path);
    }
    try {
      SavedJobFile.write(job, new Bounded(disk));
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  static NotFoundResponse gone() {
    return new NotFoundResponse(
        "this server no longer has that copy of the job; resume and pause again, or make another copy");
  }

  /** A job on the heap is not thread-safe, so questions take turns and share one reading. */
  <T> CompletableFuture<T> inTurn(Supplier<CompletableFuture<T>> question) {
    return Futures.using(turn.claim(1), held -> question.get());
  }

  /** For the question whose turn it is. */
  synchronized JobData data() {
    if (isClosed) {
      throw gone();
    }
    JobData data = read.get();
    if (data == null) {
      SavedJobLoader loader = new SavedJobLoader(limits);
      try {
        file.seek(0);
        SavedJobFile.read(new BufferedInputStream(new FileInputStream(file.getFD())), loader);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      data = loader.job().data();
      read = new SoftReference<>(data);
    }
    return data;
  }

  /** Waits for a reading that is under way. */
  @Override
  public synchronized void close() {
    isClosed = true;
    read.clear();
    try {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A copy is read onto the heap as an upload is, and so has the same limit. */
  private final class Bounded extends OutputStream {
    private final Disk disk;

    Bounded(Disk disk) {
      this.disk = disk;
    }

    @Override
    public void write(int one) throws IOException {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] chunk, int start, int length) throws IOException {
      if (file.getFilePointer() + length > limits.get(Limit.UPLOAD_BYTES)) {
        throw new BadInputException(
            Message.of(
                "a copy of the job would be past the limit of %,d bytes; raise it with %s",
                limits.get(Limit.UPLOAD_BYTES), Message.limit(Limit.UPLOAD_BYTES)));
      }
      disk.requireRoomFor(length);
      file.write(chunk, start, length);
    }
  }
}
