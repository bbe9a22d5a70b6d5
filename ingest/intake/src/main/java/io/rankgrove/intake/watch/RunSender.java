package io.rankgrove.intake.watch;

import io.rankgrove.intake.ProfileStager;
import io.rankgrove.intake.Staging;
import io.rankgrove.intake.watch.SentVersions.Version;
import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.runs.FileNames;
import io.rankgrove.readers.internal.runs.ProfileDirectory;
import io.rankgrove.readers.internal.runs.ProfileFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Sends the runs of one reading of a folder, each file as {@code ingest} would.
 *
 * <p>How a file is read can depend on the others of its run: they may give it another rank, or hold
 * its data in a better form. So a file that joins a run has all of them read again.
 */
final class RunSender {
  private final ProfileDirectory found;
  private final Set<Path> changed;
  private final SentVersions sent;
  private final RecordBatcher batch;
  private final WatchLog log;
  private final FileNames names = new FileNames();
  private final ReadOptions options;
  private final long readNs;
  private final Map<Path, Path> unreadableByPlace = new HashMap<>();
  private final Map<Path, String> faults = new HashMap<>();

  RunSender(
      ProfileDirectory found,
      long readNs,
      List<Path> files,
      Set<Path> changed,
      SentVersions sent,
      RecordBatcher batch,
      WatchLog log) {
    this.log = log;
    options = found.options();
    this.readNs = readNs;
    this.found = found;
    this.changed = changed;
    this.sent = sent;
    this.batch = batch;
    files.stream()
        .filter(file -> !found.profiles().contains(file))
        .forEach(file -> unreadableByPlace.put(FileNames.placeOf(file), file));
  }

  /** Returns whether any file was sent. */
  boolean send(ProfileDirectory.Plan plan, String job) throws IOException, InterruptedException {
    Set<Path> unread = new HashSet<>(plan.run().paths());
    int others = unread.size() - 1;
    boolean any = false;
    for (ProfileFile file : plan.profiles().files()) {
      file.coveredPaths().forEach(unread::remove);
      if (isNew(file, job, others) && !waitsForAnother(file.path())) {
        any |= send(file, job, others);
      }
    }
    for (Path file : unread) {
      boolean dropped =
          !changed.contains(file)
              && sent.of(file)
                  .filter(known -> !known.read() && known.job().equals(job))
                  .isPresent();
      // Until what takes its place can be read, it is the best that the job has.
      if (!dropped && !unreadableByPlace.containsKey(FileNames.placeOf(file))) {
        // A file of other components may be there from another watch or ingest, and is no twin.
        if (options.components().isEmpty()) {
          batch.add(
              ProfileStager.withdrawal(found.input(file), job, names, options.rank(), readNs));
        }
        conclude(file, new Version(job, others, false));
      }
    }
    return any;
  }

  Map<Path, String> faults() {
    return faults;
  }

  private boolean send(ProfileFile file, String job, int others)
      throws IOException, InterruptedException {

    try (Staging staging = Staging.create()) {
      Staging.Entry entry;
      try {
        entry = new ProfileStager(staging, readNs).addFile(file, job, names);
      } catch (BadInputException e) {
        return leaveOut(file.path(), log.describe(e));
      } catch (UncheckedIOException e) {
        throw e;
      } catch (RuntimeException | InternalError e) {
        // Libraries fail in their own ways on a file that is rewritten under them.
        return leaveOut(file.path(), file.path() + ": " + log.describe(e));
      }
      for (Staging.Batch records : entry.batches()) {
        batch.add(staging.read(records));
      }
      for (byte[] notice : entry.notices()) {
        batch.add(notice);
      }
    }
    Set<Path> read = Set.copyOf(file.paths());
    file.coveredPaths()
        .forEach(path -> conclude(path, new Version(job, others, read.contains(path))));
    return true;
  }

  private boolean leaveOut(Path file, String fault) {
    faults.put(file, fault);
    unreadableByPlace.put(FileNames.placeOf(file), file);
    return false;
  }

  private void conclude(Path file, Version version) {
    batch.onceFinished(() -> sent.put(file, version));
  }

  private boolean isNew(ProfileFile file, String job, int others) {
    return file.coveredPaths().stream().anyMatch(changed::contains)
        || sent.of(file.path())
            .filter(known -> known.read() && known.others() >= others && known.job().equals(job))
            .isEmpty();
  }

  /** The job may have an earlier version of the other file, to which this one would add. */
  private boolean waitsForAnother(Path file) {
    Path other = unreadableByPlace.get(FileNames.placeOf(file));
    if (other == null || sent.of(file).filter(Version::read).isPresent()) {
      return false;
    }
    faults.putIfAbsent(
        other,
        "%s: it is empty or no profile; mend or remove it, as %s waits for it"
            .formatted(other, file.getFileName()));
    return true;
  }
}
