package io.rankgrove.server.routes;

import io.javalin.http.ServiceUnavailableResponse;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Makes requests wait, so that the frames in memory at one time fit the heap. Thread-safe. */
final class FrameBudget {
  /** A number takes 8 bytes, and a step holds its input, its output and some indexes. */
  private static final int BYTES_PER_VALUE = 32;

  private static final int UNITS_PER_FRAME = 1_000;
  private static final int MOST_FRAMES = 64;
  private static final int PATIENCE_SECONDS = 60;

  private final long largestFrame;
  private final Semaphore units;

  FrameBudget(long largestFrame, long heapBytes) {
    this.largestFrame = largestFrame;
    long frames = Math.max(1, Math.min(MOST_FRAMES, heapBytes / BYTES_PER_VALUE / largestFrame));
    // The half on top is for replies that are still being sent, so that a slow reader stops no one.
    units = new Semaphore((int) frames * UNITS_PER_FRAME + UNITS_PER_FRAME / 2, true);
  }

  /** Waits for room for the largest frame allowed, since a frame's size is not known beforehand. */
  Share take() throws InterruptedException {
    if (!units.tryAcquire(UNITS_PER_FRAME, PATIENCE_SECONDS, TimeUnit.SECONDS)) {
      throw new ServiceUnavailableResponse("the server is busy with large frames; ask again soon");
    }
    return new Share();
  }

  /** The room that one request holds. */
  final class Share implements AutoCloseable {
    private int held = UNITS_PER_FRAME;

    void shrinkTo(long values) {
      int needed = (int) Math.min(held, values * UNITS_PER_FRAME / largestFrame);
      units.release(held - needed);
      held = needed;
    }

    @Override
    public void close() {
      shrinkTo(0);
    }
  }
}
