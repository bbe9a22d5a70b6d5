package io.rankgrove.server.routes;

import io.javalin.http.NotFoundResponse;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
import io.rankgrove.model.internal.read.JobData;
import io.rankgrove.readers.Profiles;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.schemas.internal.SavedJobFile;
import io.rankgrove.server.pressure.Disk;
import java.io.File;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.SoftReference;
import java.nio.file.Files;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Jobs as they were at one moment, for a paused page whose job is too large to send along with each
 * question. A copy is a saved job in a temporary file. Thread-safe.
 */
public final class JobCopies {
  static final String SOURCE = "copy:";

  private static final int MOST_COPIES = 8;
  private static final Duration LIFETIME = Duration.ofHours(12);

  private final Disk disk;
  private final Limits limits;

  /** The one that was used longest ago comes first. */
  private final Map<String, Copy> copies = new LinkedHashMap<>(MOST_COPIES, 1, true);

  public JobCopies(Disk disk, Limits limits) {
    this.disk = disk;
    this.limits = limits;
  }

  /** Returns the copy's id. */
  String add(JobData job) throws IOException {
    File file = Files.createTempFile("rankgrove-copy-", SavedJobFile.EXTENSION).toFile();
    file.deleteOnExit();
    try (OutputStream out = new Bounded(Files.newOutputStream(file.toPath()))) {
      SavedJobFile.write(job, out);
    } catch (IOException | RuntimeException e) {
      file.delete();
      throw e;
    }
    String id = UUID.randomUUID().toString();
    synchronized (this) {
      if (copies.size() == MOST_COPIES) {
        remove(copies.keySet().iterator().next());
      }
      copies.put(id, new Copy(file));
    }
    CompletableFuture.delayedExecutor(LIFETIME.toSeconds(), TimeUnit.SECONDS)
        .execute(() -> remove(id));
    return id;
  }

  synchronized void remove(String id) {
    Copy copy = copies.remove(id);
    if (copy != null) {
      copy.file.delete();
    }
  }

  synchronized Copy find(String id) {
    Copy copy = copies.get(id);
    if (copy == null) {
      throw new NotFoundResponse(
          "this server no longer has that copy of the job; resume and pause again, or make another copy");
    }
    return copy;
  }

  /** A job on the heap is not thread-safe, so questions take turns and share one reading. */
  final class Copy {
    private final File file;
    private final ReentrantLock turn = new ReentrantLock();
    private SoftReference<JobData> read = new SoftReference<>(null);

    private Copy(File file) {
      this.file = file;
    }

    /** The calling thread has it until {@link #leave}, even if this throws. */
    JobData enter() {
      try {
        if (!turn.isHeldByCurrentThread()) {
          turn.lockInterruptibly();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException("interrupted while another question read the copy");
      }
      JobData data = read.get();
      if (data == null) {
        data =
            Profiles.open(List.of(file.toPath()), ReadOptions.DEFAULT.withLimits(limits))
                .merge()
                .data();
        read = new SoftReference<>(data);
      }
      return data;
    }

    void leave() {
      if (turn.isHeldByCurrentThread()) {
        turn.unlock();
      }
    }
  }

  /** A copy is read onto the heap as an upload is, and so has the same limit. */
  private final class Bounded extends FilterOutputStream {
    private long bytes;

    Bounded(OutputStream file) {
      super(file);
    }

    @Override
    public void write(byte[] chunk, int start, int length) throws IOException {
      bytes += length;
      if (bytes > limits.get(Limit.UPLOAD_BYTES)) {
        throw new BadInputException(
            Message.of(
                "a copy of the job would be past the limit of %,d bytes; raise it with %s",
                limits.get(Limit.UPLOAD_BYTES), Message.limit(Limit.UPLOAD_BYTES)));
      }
      disk.requireRoomFor(length);
      out.write(chunk, start, length);
    }
  }
}
