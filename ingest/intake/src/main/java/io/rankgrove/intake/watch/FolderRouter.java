package io.rankgrove.intake.watch;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobNames;
import io.rankgrove.model.Message;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.runs.ProfileDirectory;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sorts the files that are no segments into folders, and gives each folder its job. */
final class FolderRouter {
  /** These are half-written or out of date. */
  private static final Pattern TEMPORARY = Pattern.compile("(?is).*(~|\\.(te?mp|part|damaged))");

  private static final Pattern OF_ONE_RANK = Pattern.compile("(?i)rank[-_.]?(\\d{1,9})");

  private final Watch.Settings settings;
  private final InstantSource clock;
  private final WatchLog log;
  private final Map<Path, FolderSchedule> folders = new HashMap<>();
  private final Map<Path, Ownership> ownerships = new HashMap<>();

  /** Which folder a directory's files belong to, as found out when it had this many. */
  private record Ownership(Path owner, int fileCount) {}

  FolderRouter(Watch.Settings settings, InstantSource clock, WatchLog log) {
    this.settings = settings;
    this.clock = clock;
    this.log = log;
  }

  /** Sends the profiles that are new or rewritten. */
  void forward(List<DirectoryListing.Entry> files, RecordBatcher batch, boolean lastPass)
      throws IOException, InterruptedException {
    Map<Path, List<DirectoryListing.Entry>> byFolder = byFolder(files);
    folders.keySet().retainAll(byFolder.keySet());
    for (Map.Entry<Path, List<DirectoryListing.Entry>> folder : byFolder.entrySet()) {
      folders
          .computeIfAbsent(folder.getKey(), this::open)
          .forward(folder.getValue(), batch, lastPass);
    }
    batch.finish();
    byFolder.keySet().forEach(path -> folders.computeIfAbsent(path, this::open).report(lastPass));
  }

  private Map<Path, List<DirectoryListing.Entry>> byFolder(List<DirectoryListing.Entry> files) {
    Map<Path, List<DirectoryListing.Entry>> byDirectory =
        files.stream()
            .filter(file -> !TEMPORARY.matcher(file.name()).matches())
            .collect(groupingBy(file -> file.path().resolveSibling(""), TreeMap::new, toList()));
    ownerships.keySet().retainAll(byDirectory.keySet());
    Map<Path, Set<Path>> claims = new HashMap<>();
    Map<Path, List<DirectoryListing.Entry>> byFolder = new TreeMap<>();
    byDirectory.forEach(
        (directory, own) -> {
          Ownership known = ownerships.get(directory);
          if (known == null || known.fileCount() != own.size()) {
            known = new Ownership(owner(directory, own, claims), own.size());
            ownerships.put(directory, known);
          }
          byFolder.computeIfAbsent(known.owner(), unused -> new ArrayList<>()).addAll(own);
        });
    return byFolder;
  }

  /** Some formats spread a run over subdirectories, as TAU does its metrics. */
  private Path owner(
      Path directory, List<DirectoryListing.Entry> files, Map<Path, Set<Path>> claims) {
    if (directory.equals(settings.directory())) {
      return directory;
    }
    Path parent = directory.resolveSibling("");
    Set<Path> claimed = claims.computeIfAbsent(parent, this::claimed);
    return files.stream().anyMatch(file -> claimed.contains(file.path())) ? parent : directory;
  }

  private Set<Path> claimed(Path directory) {
    try {
      return ProfileDirectory.claimed(directory, settings.reading());
    } catch (BadInputException e) {
      log.problem(directory, log.describe(e));
      return Set.of();
    }
  }

  private FolderSchedule open(Path directory) {
    Path run = directory;
    ReadOptions reading = settings.reading();
    Matcher rank = OF_ONE_RANK.matcher(String.valueOf(directory.getFileName()));
    if (rank.matches() && !directory.equals(settings.directory())) {
      run = directory.resolveSibling("");
      int named = Integer.parseInt(rank.group(1));
      if (reading.rank().orElse(named) != named) {
        throw new BadInputException(
            Message.of(
                "%s holds rank %s by its name; leave %s out, or watch that directory itself",
                directory, named, Message.option("rank")));
      }
      reading = reading.withRank(named);
    }
    String job = settings.job() == null ? jobOf(run) : settings.job();
    return new FolderSchedule(new FolderProfiles(directory, job, reading, log), clock, log);
  }

  private String jobOf(Path directory) {
    Path root = settings.directory();
    Path name =
        directory.equals(root)
            ? root.toAbsolutePath().normalize().getFileName()
            : root.relativize(directory);
    return JobNames.from(name == null ? "" : name.toString().replace(File.separatorChar, '-'));
  }
}
