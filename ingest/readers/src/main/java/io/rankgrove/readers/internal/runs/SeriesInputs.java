package io.rankgrove.readers.internal.runs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Directories;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the runs in files and nested directories, for a series or for one side of a diff. */
public final class SeriesInputs {
  private static final Pattern RANK_OR_LAYOUT = Pattern.compile("(?i)rank[-_.]?\\d+|\\.tree\\b");
  private static final Pattern NUMBERED = Pattern.compile("\\d");
  private static final Pattern COUNTS_UP = Pattern.compile("[1-9]");

  /** Where there are fewer runs, files that are numbered from 0 must be the series. */
  private static final int RUNS_OF_A_SERIES = 3;

  private final ReadOptions options;
  private final ReadOptions unchosen;
  private final Consumer<String> notes;
  private final boolean isSeries;

  /** A path, and what follows each {@code #} after it. */
  public record Selection(Path path, List<String> choices) {
    public static Selection of(Path given) {
      List<String> choices = new ArrayList<>();
      return new Selection(RunChoice.split(given, choices), choices);
    }
  }

  private SeriesInputs(ReadOptions options, Consumer<String> notes, boolean isSeries) {
    this.options = options;
    this.notes = notes;
    this.isSeries = isSeries;
    unchosen = options.withRuns(List.of());
  }

  /**
   * The chosen runs at any depth. Files of one directory may be the ranks of a run. A directory
   * below the given ones that cannot be read is left out with a note.
   *
   * @throws BadInputException if a given path is missing or no profile, or there is no run
   */
  public static List<FoundRun> series(
      List<Selection> selections, ReadOptions options, Consumer<String> notes) {
    return new SeriesInputs(options, notes, true).find(selections);
  }

  /**
   * The chosen runs, where each file is one or more. It does not look below a directory that holds
   * profiles, and refuses a run that cannot be read, since a gate may rest on them.
   */
  public static List<FoundRun> side(
      List<Selection> selections, ReadOptions options, Consumer<String> notes) {
    return new SeriesInputs(options, notes, false).find(selections);
  }

  private List<FoundRun> find(List<Selection> selections) {
    Map<List<?>, FoundRun> found = new LinkedHashMap<>();
    selections.stream()
        .collect(groupingBy(Selection::choices, LinkedHashMap::new, toList()))
        .forEach(
            (choices, alike) -> {
              List<FoundRun> runs = runsIn(alike.stream().map(Selection::path).toList());
              chosen(runs, choices).forEach(run -> found.putIfAbsent(run.identity(), run));
            });
    return FoundRun.labelled(List.copyOf(found.values()));
  }

  private List<FoundRun> chosen(List<FoundRun> runs, List<String> choices) {
    Map<ProfileRun, FoundRun> byRun = new LinkedHashMap<>();
    runs.forEach(found -> byRun.put(found.run(), found));
    List<String> all = Stream.concat(options.runs().stream(), choices.stream()).toList();
    return RunChoice.choose(List.copyOf(byRun.keySet()), all, notes).stream()
        .map(run -> requireNonNull(byRun.get(run)))
        .toList();
  }

  private List<FoundRun> runsIn(List<Path> paths) {
    List<FoundRun> runs = new ArrayList<>();
    paths.stream()
        .filter(path -> !Files.isDirectory(path))
        .map(this::requireFile)
        .filter(file -> !isSeries || !isNotedAsEmpty(file))
        .collect(
            groupingBy(
                file -> isSeries ? file.resolveSibling("") : file, LinkedHashMap::new, toList()))
        .values()
        .forEach(files -> runs.addAll(runsOf(files, false)));
    walk(paths.stream().filter(Files::isDirectory).toList(), runs);
    if (runs.isEmpty()) {
      // Its refusal says what the directory holds instead.
      runs.addAll(runsOf(paths.subList(0, 1), false));
    }
    if (!isSeries || runs.size() >= RUNS_OF_A_SERIES) {
      return runs;
    }
    return runs.stream().flatMap(this::withNumbersAsRuns).toList();
  }

  private Path requireFile(Path path) {
    if (Input.of(path, options.limits()).isPiped()) {
      throw ReadErrors.in(path.toString(), "several runs cannot come through a pipe; name files");
    }
    return path;
  }

  /** A run that crashed may leave an empty file, which ends as those of the other runs do. */
  private void noteEmptyProfiles(List<Path> entries) {
    Set<String> endings =
        entries.stream()
            .filter(entry -> Discovery.isProfile(entry, unchosen))
            .map(SeriesInputs::ending)
            .collect(Collectors.toSet());
    entries.stream().filter(entry -> endings.contains(ending(entry))).forEach(this::isNotedAsEmpty);
  }

  private boolean isNotedAsEmpty(Path file) {
    boolean isEmpty = Files.isRegularFile(file) && Input.of(file, options.limits()).isBlank();
    if (isEmpty) {
      notes.accept("skipped " + file + ": the file is empty");
    }
    return isEmpty;
  }

  private static String ending(Path file) {
    return Input.fileName(file).replaceFirst(".*\\.", "");
  }

  /** Links come last, so that a run is called by its date and not {@code latest}. */
  private void walk(List<Path> given, List<FoundRun> runs) {
    Deque<Path> plain = new ArrayDeque<>();
    Deque<Path> links = new ArrayDeque<>();
    Consumer<Path> queue = next -> (Files.isSymbolicLink(next) ? links : plain).add(next);
    given.forEach(queue);
    Set<Path> visited = new HashSet<>();
    List<String> skipped = new ArrayList<>();
    while (!plain.isEmpty() || !links.isEmpty()) {
      Path directory = (plain.isEmpty() ? links : plain).remove();
      try {
        if (!visited.add(ReadErrors.naming(directory.toString(), directory::toRealPath))) {
          continue;
        }
        List<Path> entries =
            ReadErrors.naming(directory.toString(), () -> Directories.entries(directory));
        boolean holdsProfiles = Discovery.holdsProfiles(directory, entries, unchosen);
        List<Path> below =
            isSeries || !holdsProfiles ? unclaimedDirectories(directory, entries) : List.of();
        below.forEach(queue);
        if (holdsProfiles) {
          noteEmptyProfiles(entries);
          runs.addAll(runsOf(List.of(directory), !given.equals(List.of(directory))));
        } else if (below.isEmpty() && !given.equals(List.of(directory))) {
          skipped.add(directory.toString());
        }
      } catch (BadInputException e) {
        if (!isSeries || given.equals(List.of(directory)) || e.limit().isPresent()) {
          throw e;
        }
        notes.accept("left out " + directory + ": " + e.message());
      }
    }
    if (!skipped.isEmpty()) {
      notes.accept("skipped directories without a profile: " + ReadErrors.some(skipped));
    }
  }

  private List<Path> unclaimedDirectories(Path directory, List<Path> entries) {
    Set<Path> claimed =
        ProfileDirectory.claimed(directory, unchosen).stream()
            .map(file -> directory.resolve(directory.relativize(file).getName(0)))
            .collect(Collectors.toSet());
    return entries.stream().filter(Files::isDirectory).filter(e -> !claimed.contains(e)).toList();
  }

  /**
   * @param isOneOfMany whether a lone run is known by its directory
   */
  private List<FoundRun> runsOf(List<Path> paths, boolean isOneOfMany) {
    List<ProfileRun> runs =
        ProfileRun.find(paths, unchosen, note -> {}).stream()
            .flatMap(run -> isSeries && areSeveral(run) ? apart(run) : Stream.of(run))
            .toList();
    return FoundRun.in(runs, isOneOfMany ? paths.subList(0, 1) : List.of());
  }

  /** timemory's files do not say of which run they are, but ranks would be numbered from 0. */
  private static boolean areSeveral(ProfileRun run) {
    return run.format().equals("timemory")
        && stems(run).allMatch(stem -> COUNTS_UP.matcher(stem).find());
  }

  private Stream<FoundRun> withNumbersAsRuns(FoundRun found) {
    ProfileRun run = found.run();
    if (run.isJob()
        || !run.metadata().isEmpty()
        || stems(run).distinct().count() < RUNS_OF_A_SERIES
        || !stems(run).allMatch(stem -> NUMBERED.matcher(stem).find())) {
      return Stream.of(found);
    }
    notes.accept(found.name() + ": its numbered files are taken as runs, and not as ranks");
    return FoundRun.in(apart(run).toList(), List.of()).stream();
  }

  private Stream<ProfileRun> apart(ProfileRun run) {
    Function<Path, String> stem = SeriesInputs::stem;
    return run.paths().stream()
        .collect(groupingBy(stem, LinkedHashMap::new, toList()))
        .values()
        .stream()
        .flatMap(files -> ProfileRun.find(files, unchosen, note -> {}).stream());
  }

  private static Stream<String> stems(ProfileRun run) {
    return run.paths().stream().map(SeriesInputs::stem);
  }

  private static String stem(Path file) {
    return RANK_OR_LAYOUT.matcher(Input.fileName(file)).replaceAll("");
  }
}
