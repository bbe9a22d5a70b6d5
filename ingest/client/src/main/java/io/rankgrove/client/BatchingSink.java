package io.rankgrove.client;

import io.rankgrove.model.Fragment;
import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.model.time.TimeRanges;
import io.rankgrove.schemas.internal.InputRecords;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Gathers the records of a flush into one request or write, on a thread of its own. */
final class BatchingSink implements FragmentSink {
  private static final int BATCH_BYTES = 4 << 20;
  private static final int WAITING_BYTES = 8 * BATCH_BYTES;
  private static final long LINGER_MS = 5;
  private static final long CLOSE_WITHIN_MS = 5_000;

  private final RecordDestination destination;
  private final Queue<Waiting> queue = new ConcurrentLinkedQueue<>();
  private final Semaphore room = new Semaphore(WAITING_BYTES);
  private final ScheduledExecutorService worker =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "rankgrove-sender");
            thread.setDaemon(true);
            return thread;
          });

  private record Waiting(byte[] record, CompletableFuture<Void> stored) {}

  BatchingSink(RecordDestination destination) {
    this.destination = destination;
  }

  @Override
  public CompletableFuture<Void> send(Fragment fragment) {
    return enqueue(() -> InputRecords.of(fragment));
  }

  @Override
  public CompletableFuture<Void> send(TimeRanges ranges) {
    return enqueue(() -> InputRecords.of(ranges));
  }

  @Override
  public void close() {
    try {
      worker.execute(
          () -> {
            storeAll();
            destination.finish();
          });
      worker.shutdown();
      worker.awaitTermination(CLOSE_WITHIN_MS, TimeUnit.MILLISECONDS);
    } catch (RejectedExecutionException closedBefore) {
      // The first call has done it all.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  boolean isClosed() {
    return worker.isShutdown();
  }

  /** A sink to the same place, once this one is closed. */
  BatchingSink another() {
    return new BatchingSink(destination);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Each record has a future of its own.
  private CompletableFuture<Void> enqueue(Supplier<List<byte[]>> records) {
    List<CompletableFuture<Void>> parts = new ArrayList<>();
    try {
      for (byte[] record : records.get()) {
        Waiting waiting = new Waiting(record, new CompletableFuture<>());
        room.acquire(record.length);
        queue.add(waiting);
        worker.schedule(this::storeAll, LINGER_MS, TimeUnit.MILLISECONDS);
        parts.add(waiting.stored);
      }
    } catch (InvalidFragmentException e) {
      return CompletableFuture.failedFuture(e);
    } catch (RejectedExecutionException e) {
      failWithAllWaiting(List.of(), e);
      return CompletableFuture.failedFuture(new UnreachableException("the sink is closed", e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return CompletableFuture.failedFuture(e);
    }
    return CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new));
  }

  private void storeAll() {
    for (List<Waiting> batch = takeBatch(); !batch.isEmpty(); batch = takeBatch()) {
      try {
        destination.store(batch.stream().map(Waiting::record).toList());
        batch.forEach(waiting -> waiting.stored.complete(null));
      } catch (IOException | RuntimeException e) {
        failWithAllWaiting(batch, e);
      }
    }
  }

  /** Empties the queue first, so that what is sent on hearing of this failure gets its own try. */
  private void failWithAllWaiting(List<Waiting> tried, Exception cause) {
    List<Waiting> failed = new ArrayList<>(tried);
    for (List<Waiting> batch = takeBatch(); !batch.isEmpty(); batch = takeBatch()) {
      failed.addAll(batch);
    }
    UnreachableException failure =
        new UnreachableException(String.valueOf(cause.getMessage()), cause);
    failed.forEach(waiting -> waiting.stored.completeExceptionally(failure));
  }

  private List<Waiting> takeBatch() {
    List<Waiting> batch = new ArrayList<>();
    int bytes = 0;
    for (Waiting next; bytes < BATCH_BYTES && (next = queue.poll()) != null; ) {
      batch.add(next);
      bytes += next.record.length;
    }
    room.release(bytes);
    return batch;
  }
}
