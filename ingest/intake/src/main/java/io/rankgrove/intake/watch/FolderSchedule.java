package io.rankgrove.intake.watch;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the profiles of one folder are read, and when a bad one is worth a word. Ages are
 * counted from when a change was seen, since a file server's clock need not agree with ours.
 */
final class FolderSchedule {
  /** Also the grain of modification times on some file systems, within which a change may hide. */
  private static final Duration SETTLED_AFTER = Duration.ofSeconds(1);

  /** For a folder in which some file is always being written. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

  private static final Duration BAD_AFTER = Duration.ofSeconds(10);

  /** A fault may go away without a change in the file, as with chmod. */
  private static final Duration RETRY_AFTER = Duration.ofMinutes(1);

  /** Leaves the file system, and the segments, most of the time. */
  private static final int REST_PER_WORK = 3;

  private final FolderProfiles profiles;
  private final InstantSource clock;
  private final WatchLog log;
  private final Set<Path> told = new HashSet<>();
  private Map<Path, Sight> sights = Map.of();
  private Map<Path, DirectoryListing.Entry> handled = new HashMap<>();
  private Map<Path, String> faults = Map.of();
  private Instant lastLook = Instant.EPOCH;
  private Instant restUntil = Instant.EPOCH;
  private Instant lastChange = Instant.EPOCH;
  private @Nullable Instant waitingSince;

  private record Sight(DirectoryListing.Entry file, Instant since) {}

  FolderSchedule(FolderProfiles profiles, InstantSource clock, WatchLog log) {
    this.profiles = profiles;
    this.clock = clock;
    this.log = log;
  }

  void forward(List<DirectoryListing.Entry> files, RecordBatcher batch, boolean lastPass)
      throws IOException, InterruptedException {
    Instant now = clock.instant();
    see(files, now);
    Set<Path> changed = changed(files);
    boolean retry =
        !faults.isEmpty()
            && (lastLook.plus(RETRY_AFTER).isBefore(now)
                || !sights.keySet().containsAll(handled.keySet()));
    if (changed.isEmpty() && !retry) {
      return;
    }
    waitingSince = waitingSince == null ? now : waitingSince;
    boolean settled =
        changed.stream().allMatch(file -> age(file, now).compareTo(SETTLED_AFTER) >= 0);
    boolean due = settled || !now.isBefore(waitingSince.plus(LONGEST_WAIT));
    if (lastPass || (due && !now.isBefore(restUntil))) {
      look(files, changed, batch, now);
    }
  }

  /** Tells of the faults that have stayed, each once. */
  void report(boolean lastPass) {
    Instant now = clock.instant();
    told.retainAll(faults.keySet());
    faults.forEach(
        (path, message) -> {
          if ((lastPass || age(path, now).compareTo(BAD_AFTER) >= 0) && told.add(path)) {
            log.problem(message);
          }
        });
  }

  private void look(
      List<DirectoryListing.Entry> files, Set<Path> changed, RecordBatcher batch, Instant now)
      throws IOException, InterruptedException {
    Map<Path, DirectoryListing.Entry> seen = new HashMap<>();
    for (DirectoryListing.Entry file : files) {
      // Read before it has settled, it may change again and keep its size and times.
      boolean coarse = file.changed().equals(file.changed().truncatedTo(ChronoUnit.SECONDS));
      if (!coarse || age(file.path(), now).compareTo(SETTLED_AFTER) >= 0) {
        seen.put(file.path(), file);
      }
    }
    Set<Path> toRead = new HashSet<>(changed);
    toRead.addAll(faults.keySet());
    Map<Path, String> found =
        profiles.send(files.stream().map(DirectoryListing.Entry::path).toList(), toRead, batch);
    Instant done = clock.instant();
    restUntil = done.plus(Duration.between(now, done).multipliedBy(REST_PER_WORK));
    batch.onceFinished(
        () -> {
          handled = seen;
          faults = found;
          lastLook = now;
          waitingSince = null;
        });
  }

  private void see(List<DirectoryListing.Entry> files, Instant now) {
    Map<Path, Sight> current = new HashMap<>();
    for (DirectoryListing.Entry file : files) {
      Sight known = sights.get(file.path());
      if (known == null || !known.file().equals(file)) {
        lastChange = known == null || profiles.has(file.path()) ? now : lastChange;
        known = new Sight(file, now);
      }
      current.put(file.path(), known);
    }
    sights = current;
  }

  /** Without the logs that grow beside the profiles, which are no reason to read those again. */
  private Set<Path> changed(List<DirectoryListing.Entry> files) {
    Set<Path> changed = new HashSet<>();
    for (DirectoryListing.Entry file : files) {
      DirectoryListing.Entry known = handled.get(file.path());
      if (file.equals(known)) {
        continue;
      }
      if (known != null && !faults.containsKey(file.path()) && profiles.isUnrelated(file.path())) {
        handled.put(file.path(), file);
      } else {
        changed.add(file.path());
      }
    }
    return changed;
  }

  /** How long a file, or the folder's set of profiles, has been as it is. */
  private Duration age(Path path, Instant now) {
    Sight sight = sights.get(path);
    return Duration.between(sight == null ? lastChange : sight.since(), now);
  }
}
