package io.rankgrove.client;

import io.rankgrove.model.Fragment;
import java.util.concurrent.CompletableFuture;

/** Where fragments go. Thread-safe. */
public interface FragmentSink extends AutoCloseable {
  /**
   * Starts to send a fragment of any size. May block while buffers are full.
   *
   * @return done when the whole fragment is stored durably. After a failure some parts may have
   *     been stored; sending the same fragment again is safe.
   */
  CompletableFuture<Void> send(Fragment fragment);

  /** Waits a bounded time for what is under way, then frees the connection. */
  @Override
  void close();
}
