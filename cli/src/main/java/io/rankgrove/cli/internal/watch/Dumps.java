package io.rankgrove.cli.internal.watch;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobNames;
import io.rankgrove.query.internal.http.Staging;
import io.rankgrove.readers.ProfileDirectory;
import io.rankgrove.readers.ProfileFile;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.schemas.internal.InputRecords;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Sends the profiles of one folder, each as the source that {@code ingest} would make of it.
 *
 * <p>How a file is read can depend on the others of its run: they may give it another rank, or hold
 * its data in a better form. So its sequence is its modification time plus the number of those
 * others, and a file that comes later makes a new version of all. That takes no stored state.
 */
final class Dumps {
  private final Path directory;
  private final String job;
  private final ReadOptions options;
  private final Journal journal;
  private final Map<Path, Version> sent = new HashMap<>();
  private Set<Path> profiles = Set.of();

  /**
   * What a job has of a file.
   *
   * @param others how many other files its run had
   * @param read false if the job was told to drop it
   */
  private record Version(String job, long sequence, int others, boolean read) {}

  Dumps(Path directory, String job, ReadOptions options, Journal journal) {
    this.directory = directory;
    this.job = job;
    this.options = options;
    this.journal = journal;
  }

  /** Whether the file was a profile, or part of one, when the folder was last read. */
  boolean has(Path file) {
    return profiles.contains(file);
  }

  boolean isUnrelated(Path file) {
    return !has(file) && !ProfileDirectory.mayBeProfile(file, options);
  }

  /** Adds to the batch what the changes make new, and returns what is wrong with files. */
  Map<Path, String> send(List<Listing.Entry> files, Set<Path> changed, Batch batch)
      throws IOException, InterruptedException {
    Map<Path, Instant> modified = new HashMap<>();
    files.forEach(file -> modified.put(file.path(), file.modified()));
    ProfileDirectory found;
    try {
      found =
          new ProfileDirectory(directory, files.stream().map(Listing.Entry::path).toList(), options);
    } catch (BadInputException e) {
      return Map.of(directory, String.valueOf(e.getMessage()));
    }
    List<ProfileDirectory.Plan> plans =
        found.plan(
            run -> {
              boolean alone = run.paths().size() == found.profiles().size();
              return run.paths().stream()
                  .anyMatch(file -> changed.contains(file) || !isSentAs(file, alone));
            });
    profiles = Set.copyOf(found.profiles());
    Look look = new Look(found, modified, changed, batch);
    for (ProfileDirectory.Plan plan : plans) {
      look.send(plan, plan.alone() ? job : JobNames.from(job + "." + plan.run().name()));
    }
    sent.keySet().retainAll(modified.keySet());
    for (Path file : sent.keySet()) {
      if (!has(file)) {
        look.faults.putIfAbsent(
            file, file + ": it is empty or no profile any more, so its earlier version stays");
      }
    }
    return look.faults;
  }

  private boolean isSentAs(Path file, boolean onlyRun) {
    Version known = sent.get(file);
    return known != null && known.job().equals(job) == onlyRun;
  }

  /** One reading of the folder. */
  private final class Look {
    final Map<Path, String> faults;
    private final ProfileDirectory found;
    private final Map<Path, Instant> modified;
    private final Set<Path> changed;
    private final Batch batch;

    Look(ProfileDirectory found, Map<Path, Instant> modified, Set<Path> changed, Batch batch) {
      this.found = found;
      this.modified = modified;
      this.changed = changed;
      this.batch = batch;
      faults = new HashMap<>(found.faults());
    }

    void send(ProfileDirectory.Plan plan, String runJob) throws IOException, InterruptedException {
      Set<Path> unread = new HashSet<>(plan.run().paths());
      int others = unread.size() - 1;
      boolean sound = true;
      for (ProfileFile file : plan.profiles().files()) {
        file.paths().forEach(unread::remove);
        if (isNew(file.paths(), runJob, others, true) && !standsInForItsTwin(file.path())) {
          sound &= send(file, new Version(runJob, file.sequence() + others, others, true));
          journal.reading(directory, runJob, plan.profiles().notes());
        }
      }
      for (Path file : unread) {
        if (sound && isNew(List.of(file), runJob, others, false)) {
          long modifiedNs =
              ChronoUnit.NANOS.between(Instant.EPOCH, modified.getOrDefault(file, Instant.EPOCH));
          drop(file, new Version(runJob, next(file, modifiedNs + others + 1), others, false));
        }
      }
    }

    private boolean send(ProfileFile file, Version least) throws IOException, InterruptedException {
      long sequence = next(file.path(), least.sequence());
      try (Staging staging = Staging.create()) {
        Staging.Entry entry;
        try {
          entry = staging.add(file, least.job(), sequence);
        } catch (BadInputException e) {
          faults.put(file.path(), String.valueOf(e.getMessage()));
          return false;
        }
        for (Staging.Batch records : entry.batches()) {
          batch.add(staging.read(records));
        }
      }
      // Any of its files may have been a source by itself before the others were there.
      file.paths().forEach(path -> drop(path, new Version(least.job(), sequence, least.others(), true)));
      return true;
    }

    /** Voids what the job has of a file from before this version. */
    private void drop(Path file, Version version) {
      batch.revise(
          version.job(),
          InputRecords.revision(version.job(), found.sourceOf(file), version.sequence()));
      batch.onceRevised(() -> sent.put(file, version));
    }

    private boolean isNew(List<Path> files, String runJob, int others, boolean read) {
      Version known = sent.get(files.get(0));
      return known == null
          || known.others() < others
          || known.read() != read
          || !known.job().equals(runJob)
          || files.stream().anyMatch(changed::contains);
    }

    /** A rewritten file must count as newer even if its time has stood still or gone back. */
    private long next(Path file, long sequence) {
      Version known = sent.get(file);
      return known == null ? sequence : Math.max(sequence, known.sequence() + 1);
    }

    /**
     * timemory writes the same data as wall.json and wall.tree.json. While one cannot be read, the
     * job may still have its earlier version, to which the other would add.
     */
    private boolean standsInForItsTwin(Path file) {
      String name = file.getFileName().toString();
      Path twin =
          file.resolveSibling(
              name.contains(".tree.json")
                  ? name.replace(".tree.json", ".json")
                  : name.replace(".json", ".tree.json"));
      Version known = sent.get(file);
      boolean waits = modified.containsKey(twin) && !has(twin) && (known == null || !known.read());
      if (waits) {
        faults.putIfAbsent(twin, twin + ": it is empty or no profile, and " + name + " waits for it");
      }
      return waits;
    }
  }
}
