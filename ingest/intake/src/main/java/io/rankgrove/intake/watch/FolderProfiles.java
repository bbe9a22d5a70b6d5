package io.rankgrove.intake.watch;

import io.rankgrove.intake.ReadingTime;
import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobNames;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.runs.ProfileDirectory;
import io.rankgrove.readers.internal.runs.ProfileRun;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The profiles of one folder: finds the runs that have changed, and sends each to its job. */
final class FolderProfiles {
  private final Path directory;
  private final String job;
  private final ReadOptions options;
  private final WatchLog log;
  private final SentVersions sent = new SentVersions();
  private Set<Path> profiles = Set.of();

  /** The files of a run that had the folder's own job to itself, which goes on following them. */
  private Set<Path> onceAlone = Set.of();

  FolderProfiles(Path directory, String job, ReadOptions options, WatchLog log) {
    this.directory = directory;
    this.job = job;
    this.options = options;
    this.log = log;
  }

  /** Whether the file was a profile, or part of one, when the folder was last read. */
  boolean has(Path file) {
    return profiles.contains(file);
  }

  boolean isUnrelated(Path file) {
    return !has(file) && !ProfileDirectory.mayBeProfile(file, options);
  }

  /** Adds to the batch what the changes make new, and returns what is wrong with files. */
  Map<Path, String> send(List<Path> files, Set<Path> changed, RecordBatcher batch)
      throws IOException, InterruptedException {
    long readNs = ReadingTime.next();
    ProfileDirectory found;
    try {
      found = new ProfileDirectory(directory, files, options);
    } catch (BadInputException e) {
      return Map.of(directory, log.describe(e));
    }
    sent.noteRemovals(Set.copyOf(files));
    List<ProfileDirectory.Plan> plans = found.plan(run -> hasNews(run, found, changed));
    profiles = Set.copyOf(found.profiles());
    RunSender sender = new RunSender(found, readNs, files, changed, sent, batch, log);
    for (ProfileDirectory.Plan plan : plans) {
      String name = plan.alone() ? job : JobNames.from(job + "." + plan.run().name());
      if (sender.send(plan, name)) {
        log.reading(directory, name, plan.profiles().notes());
      }
      if (plan.alone()) {
        onceAlone = Set.copyOf(plan.run().paths());
      } else if (plan.run().paths().stream()
          .anyMatch(file -> changed.contains(file) && onceAlone.contains(file))) {
        new RunSender(found, readNs, files, changed, new SentVersions(), batch, log)
            .send(plan, job);
      }
    }
    Map<Path, String> faults = new HashMap<>(sender.faults());
    for (Path file : sent.files()) {
      if (!has(file)) {
        faults.put(file, file + ": it is empty or no profile any more; its earlier version stays");
      }
    }
    found.faults().forEach((file, fault) -> faults.put(file, log.describe(fault)));
    return faults;
  }

  private boolean hasNews(ProfileRun run, ProfileDirectory found, Set<Path> changed) {
    boolean alone = run.paths().size() == found.profiles().size();
    return run.paths().stream()
        .anyMatch(
            file ->
                changed.contains(file)
                    || sent.of(file).filter(known -> known.job().equals(job) == alone).isEmpty());
  }
}
