package io.rankgrove.intake.watch;

import static java.util.stream.Collectors.toSet;

import io.rankgrove.model.InvalidFragmentException;
import io.rankgrove.readers.internal.jobs.Segment;
import io.rankgrove.schemas.internal.InputRecords;
import io.rankgrove.schemas.internal.SpoolFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Forwards the frames of spool segments, and removes the segments that are finished. Progress is
 * kept only in memory: after a restart the merger drops what is sent again.
 */
final class Segments {
  /** How long bytes may stay unreadable before they count as damage. */
  private static final Duration DAMAGED_AFTER = Duration.ofSeconds(5);

  private final @Nullable String job;
  private final WatchLog log;
  private final LongPredicate keptBySize;
  private final Map<Path, Progress> progress = new HashMap<>();

  /** Segments with records that a higher limit would admit, and that must not be removed. */
  private final Set<Path> heldBack = new HashSet<>();

  /**
   * What Kafka has of a segment.
   *
   * @param file as it was listed before the last reading
   * @param stuckSince when reading first stopped at this offset, if it is stuck
   * @param searched whether that reading looked beyond where it is stuck
   */
  private record Progress(
      Segment segment, DirectoryListing.Entry file, Instant stuckSince, boolean searched) {}

  Segments(@Nullable String job, WatchLog log, LongPredicate keptBySize) {
    this.job = job;
    this.keptBySize = keptBySize;
    this.log = log;
  }

  static boolean isSegment(Path file) {
    return SpoolFormat.Name.parse(file.getFileName().toString()).isPresent();
  }

  /** Sends what is new. In a last pass there is no later one to leave doubtful bytes to. */
  void forward(
      List<DirectoryListing.Entry> files, RecordBatcher batch, Instant now, boolean lastPass)
      throws InterruptedException {
    progress.keySet().retainAll(files.stream().map(DirectoryListing.Entry::path).collect(toSet()));
    heldBack.retainAll(progress.keySet());
    Map<Path, Long> newest = new HashMap<>();
    files.forEach(file -> newest.merge(writer(file), name(file).number(), Math::max));
    for (DirectoryListing.Entry file : files) {
      boolean finished =
          name(file).number() < newest.getOrDefault(writer(file), 0L)
              || file.modified().plus(SpoolFormat.ABANDONED_AFTER).isBefore(now);
      try {
        forward(file, finished, batch, now, lastPass);
      } catch (NoSuchFileException e) {
        // Its writer has withdrawn it, or another watch has sent it.
        progress.remove(file.path());
      } catch (IOException e) {
        log.problem(file.path(), log.describe(e));
      }
    }
    batch.finish();
  }

  private void forward(
      DirectoryListing.Entry file,
      boolean finished,
      RecordBatcher batch,
      Instant now,
      boolean lastPass)
      throws IOException, InterruptedException {
    Progress known = progress.get(file.path());
    Segment segment = known == null ? Segment.UNREAD : known.segment();
    boolean overdue =
        known != null && segment.isStuck() && known.stuckSince().plus(DAMAGED_AFTER).isBefore(now);
    boolean search = finished || lastPass || overdue;
    if (segment.state() == Segment.State.ENDED) {
      return;
    }
    if (known != null && known.file().equals(file) && !finished && !lastPass) {
      boolean worthAnotherLook =
          segment.state() == Segment.State.MORE || (overdue && !known.searched());
      if (!worthAnotherLook) {
        return;
      }
    }
    Instant stuckSince = known != null && segment.isStuck() ? known.stuckSince() : now;
    do {
      List<byte[]> records = new ArrayList<>();
      Set<String> jobs = new HashSet<>();
      Segment read = segment.readOn(file.path(), search, records::add);
      for (byte[] record : records) {
        read = add(record, read, batch, jobs);
      }
      stuckSince = read.offset() == segment.offset() ? stuckSince : now;
      segment = finished && read.state() != Segment.State.MORE ? read.finished() : read;
      Progress reached = new Progress(segment, file, stuckSince, overdue);
      batch.onceStored(() -> acknowledge(reached, jobs.stream().anyMatch(batch::isPastALimit)));
    } while (segment.state() == Segment.State.MORE);
  }

  /** A record whose end the server cannot find would have the whole batch refused. */
  private Segment add(byte[] record, Segment segment, RecordBatcher batch, Set<String> jobs)
      throws InterruptedException {
    byte[] sound;
    try {
      sound = job == null ? record : InputRecords.withJob(record, job);
      InputRecords.checkFraming(sound);
      String ofJob = SpoolFormat.addressOf(sound).job();
      jobs.add(ofJob);
      log.forwarding(ofJob);
    } catch (InvalidFragmentException e) {
      return segment.damaged(String.valueOf(e.getMessage()));
    }
    batch.add(sound);
    return segment;
  }

  private void acknowledge(Progress reached, boolean pastALimit) {
    Path path = reached.file().path();
    if (pastALimit) {
      heldBack.add(path);
    }
    String damage = reached.segment().damage();
    if (damage == null && heldBack.contains(path)) {
      damage = "its job is past a limit of the server";
    }
    Path aside = path.resolveSibling(path.getFileName() + ".damaged");
    progress.put(path, reached);
    if (damage != null) {
      log.problem(
          path,
          "%s: %s; what else can be read of it is sent, and it is kept as %s"
              .formatted(path, damage, aside.getFileName()));
    }
    if (reached.segment().state() != Segment.State.ENDED
        || (damage == null && keptBySize.test(reached.file().size()))) {
      return;
    }
    try {
      if (damage == null) {
        Files.deleteIfExists(path);
      } else {
        Files.move(path, aside);
      }
      progress.remove(path);
    } catch (IOException e) {
      log.cannotRemove(path, e);
    }
  }

  private static SpoolFormat.Name name(DirectoryListing.Entry file) {
    return SpoolFormat.Name.parse(file.name()).orElseThrow();
  }

  private static Path writer(DirectoryListing.Entry file) {
    return file.path().resolveSibling(name(file).stem());
  }
}
