package io.rankgrove.server.routes;

import io.javalin.http.ServiceUnavailableResponse;
import io.rankgrove.server.pressure.Capacity;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Makes questions wait, so that the values which all views hold at one time fit the heap.
 * Thread-safe.
 */
public final class MemoryBudget {
  /** A number takes 8 bytes, and a step holds its input, its output and some indexes. */
  private static final int BYTES_PER_VALUE = 32;

  /** Values are counted in thousands, so that any heap's fit an int. */
  private static final int VALUES_PER_UNIT = 1_000;

  private final Capacity units;
  private final int largestClaim;

  public MemoryBudget(long heapBytes) {
    int total = unitsOf(heapBytes / BYTES_PER_VALUE);
    // The last third is for answers that are still being written.
    largestClaim = total - total / 3;
    units =
        new Capacity(
            total,
            Duration.ofMinutes(1),
            () ->
                new ServiceUnavailableResponse(
                    "the server is busy with large frames; ask again soon"));
  }

  CompletableFuture<Capacity.Claim> claim(long values) {
    return units.claim(Math.min(largestClaim, unitsOf(values)));
  }

  static int unitsOf(long values) {
    return (int) Math.min(Integer.MAX_VALUE, values / VALUES_PER_UNIT);
  }
}
