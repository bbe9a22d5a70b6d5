package io.rankgrove.client;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.model.time.TimeRanges;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Where fragments and time ranges go: a server, a spool directory or a {@link Publisher}.
 * Thread-safe.
 */
public interface FragmentSink extends AutoCloseable {
  /**
   * Posts to a server, which need not be up yet. HTTPS trusts what the JVM trusts.
   *
   * @param token null for a server that has none
   * @throws BadInputException if the address is not one like {@code http://host:7480}
   */
  static FragmentSink http(String server, @Nullable String token) {
    return new BatchingSink(new HttpDestination(ServerTarget.of(server), token, null));
  }

  /**
   * Appends to files in a directory that {@code rankgrove watch} follows, and makes it if needed.
   */
  static FragmentSink spool(Path directory) {
    return new BatchingSink(new SpoolDestination(directory, System::currentTimeMillis));
  }

  /**
   * Starts to send a fragment of any size. May block while buffers are full.
   *
   * @return done when the whole fragment is stored. After a failure some parts may have been
   *     stored; sending the same fragment again is safe.
   */
  CompletableFuture<Void> send(Fragment fragment);

  /** The same for time ranges. */
  CompletableFuture<Void> send(TimeRanges ranges);

  /** Waits a bounded time for what is under way, then frees the connection. */
  @Override
  void close();
}
