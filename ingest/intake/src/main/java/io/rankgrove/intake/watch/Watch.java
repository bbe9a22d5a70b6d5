package io.rankgrove.intake.watch;

import static java.util.function.Predicate.not;

import io.rankgrove.client.UnreachableException;
import io.rankgrove.intake.Intake;
import io.rankgrove.model.internal.base.OperationFailedException;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.runs.ProfileDirectory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Sends what is new in a directory, pass by pass. Used by one thread. */
public final class Watch {
  private final Settings settings;
  private final Intake intake;
  private final InstantSource clock;
  private final WatchLog log;
  private final Segments segments;
  private final FolderRouter folders;

  /**
   * What to follow.
   *
   * @param job where everything goes; null leaves that to each file
   * @param patience how long a request waits for the merger
   */
  public record Settings(
      Path directory, @Nullable String job, ReadOptions reading, Duration patience) {}

  public Watch(Settings settings, Intake intake, InstantSource clock, WatchListener listener) {
    ProfileDirectory.check(settings.reading());
    this.settings = settings;
    this.intake = intake;
    this.clock = clock;
    log = new WatchLog(listener);
    segments = new Segments(settings.job(), log);
    folders = new FolderRouter(settings, clock, log);
  }

  /** Makes a pass in each interval until it is to stop, and then returns {@link #lastPass}. */
  public boolean follow(Duration interval, CompletableFuture<?> stop)
      throws IOException, InterruptedException {
    boolean stopped = false;
    while (!stopped) {
      long nextNs = System.nanoTime() + interval.toNanos();
      pass();
      stopped = isDoneWithin(stop, nextNs - System.nanoTime());
    }
    return lastPass();
  }

  /** A pass that leaves to the next whatever an absent server or directory prevents. */
  public void pass() throws InterruptedException {
    try {
      pass(false);
    } catch (IOException
        | UncheckedIOException
        | OperationFailedException
        | UnreachableException e) {
      log.waiting(log.describe(e));
    }
  }

  /**
   * A pass that leaves nothing for later. Sums up all passes, and returns whether all input could
   * be used.
   */
  public boolean lastPass() throws IOException, InterruptedException {
    pass(true);
    return log.conclude();
  }

  private void pass(boolean last) throws IOException, InterruptedException {
    Instant now = clock.instant();
    List<DirectoryListing.Entry> files =
        DirectoryListing.of(
            settings.directory(),
            failure -> log.problem(String.valueOf(failure), log.describe(failure)));
    segments.forward(files.stream().filter(Segments::isSegment).toList(), batch(), now, last);
    folders.forward(files.stream().filter(not(Segments::isSegment)).toList(), batch(), last);
  }

  private static boolean isDoneWithin(CompletableFuture<?> stop, long timeoutNs)
      throws InterruptedException {
    try {
      stop.get(timeoutNs, TimeUnit.NANOSECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw new CompletionException(e.getCause());
    }
  }

  private RecordBatcher batch() {
    return new RecordBatcher(intake, settings.patience(), log::add);
  }
}
