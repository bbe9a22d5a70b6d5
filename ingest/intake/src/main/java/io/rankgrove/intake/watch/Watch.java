package io.rankgrove.intake.watch;

import io.rankgrove.client.UnreachableException;
import io.rankgrove.intake.Intake;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Limit;
import io.rankgrove.model.Limits;
import io.rankgrove.model.Message;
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
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends what is new in a directory, pass by pass. Used by one thread. */
public final class Watch {
  private final Settings settings;
  private final Intake intake;
  private final InstantSource clock;
  private final WatchLog log;
  private final Segments segments;
  private final FolderRouter folders;
  private boolean checkedOptions;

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
    segments = new Segments(settings.job(), log, listener::keepsSegmentOf);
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
    List<DirectoryListing.Entry> spool =
        files.stream().filter(file -> Segments.isSegment(file.path())).toList();
    List<DirectoryListing.Entry> others =
        files.stream().filter(file -> !Segments.isSegment(file.path())).toList();
    if (!spool.isEmpty() && !checkedOptions) {
      checkOptions(others);
      checkedOptions = true;
    }
    segments.forward(spool, batch(), now, last);
    folders.forward(others, batch(), last);
  }

  /** Segments are sent as they were written, and removed, so a mistake could not be put right. */
  private void checkOptions(List<DirectoryListing.Entry> others) {
    ReadOptions reading = settings.reading();
    Map<String, Boolean> given =
        new TreeMap<>(
            Map.of(
                "from", reading.format().isPresent(),
                "rank", reading.rank().isPresent(),
                "param", !reading.parameters().isEmpty(),
                "component", !reading.components().isEmpty(),
                "run", !reading.runs().isEmpty(),
                "limit",
                    Stream.of(Limit.values())
                        .anyMatch(
                            limit -> reading.limits().get(limit) != Limits.DEFAULT.get(limit))));
    given.values().removeIf(isGiven -> !isGiven);
    for (String option : given.keySet()) {
      Message misfit =
          Message.of(
              "%s is for profiles, and has no effect on the spool segments in %s",
              Message.option(option), settings.directory());
      if (others.stream().noneMatch(file -> ProfileDirectory.mayBeProfile(file.path(), reading))) {
        throw new BadInputException(Message.of("%s; leave it out", misfit));
      }
      log.warn(log.describe(new BadInputException(misfit)));
    }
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
