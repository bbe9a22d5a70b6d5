package io.rankgrove.readers.internal.runs;

import static java.util.Objects.requireNonNull;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.JobState;
import io.rankgrove.model.Message;
import io.rankgrove.model.scaling.internal.ValueTable;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Directories;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.extrap.ExtrapFormat;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** What some paths hold for a scaling model: the profiles of runs, or Extra-P's input files. */
public final class ScalingInputs {
  private final ReadOptions options;
  private final Consumer<String> notes;
  private final ValueTable table;
  private final List<String> extrapFiles = new ArrayList<>();
  private final Map<Group, Set<Path>> groups = new LinkedHashMap<>();

  /**
   * One run.
   *
   * @param name what to call it in messages
   * @param parameters those that the name of its file or directory gives, in that order
   */
  public record Found(String name, Map<String, String> parameters, ProfileRun run) {
    /** A name for a directory of its files that gives the same parameters. */
    public String label() {
      StringBuilder label = new StringBuilder(run.name().replaceFirst("\\..*", ""));
      parameters.forEach((key, value) -> label.append('.').append(key).append(value));
      return label.toString();
    }
  }

  /** Files that lie together and say the same in their names may be the ranks of one run. */
  private record Group(Path place, RunName name, boolean namedByPlace) {}

  /**
   * Looks at the paths, and reads those that are Extra-P's.
   *
   * @param notes takes a line for the user about what was skipped or chosen
   * @throws BadInputException naming the path at fault
   */
  public ScalingInputs(List<Path> paths, ReadOptions options, Consumer<String> notes) {
    this.options = options;
    this.notes = notes;
    table = new ValueTable(options.limits());
    for (Path path : paths.stream().distinct().toList()) {
      if (!path.equals(Input.STANDARD_INPUT) && Files.isDirectory(path)) {
        addDirectory(path);
      } else {
        addFile(Input.of(path, options.limits()));
      }
    }
  }

  /** The names of Extra-P's files among the paths. */
  public List<String> extrapFiles() {
    return extrapFiles;
  }

  /** What those hold. */
  public ValueTable values() {
    return table;
  }

  /** The runs among the paths that {@link ReadOptions#withRuns} chooses. */
  public List<Found> runs() {
    Map<ProfileRun, Found> found = new LinkedHashMap<>();
    Set<List<?>> seen = new HashSet<>();
    Set<ProfileRun> namedAlone = new HashSet<>();
    groups.forEach(
        (group, paths) -> {
          List<ProfileRun> runs =
              ProfileRun.find(List.copyOf(paths), options.withRuns(List.of()), note -> {});
          Path named = group.namedByPlace ? group.place : paths.iterator().next();
          Map<String, String> parameters = group.name.parameters();
          if (runs.size() > 1 && group.name.hasParameters() && runs.get(0).isGuessed()) {
            notes.accept(named + ": its " + runs.size() + " profiles are taken as repetitions");
          }
          for (ProfileRun run : runs) {
            boolean alone = runs.size() == 1;
            ProfileRun known = run.knownAs(alone ? Input.fileName(named) : run.name(), parameters);
            String name =
                alone ? named.toString() : run.isJob() ? run.name() : run.paths().get(0).toString();
            // One database holds many runs, which only their metadata tells apart.
            List<Path> files = run.paths().stream().map(ScalingInputs::whole).toList();
            if (seen.add(List.of(files, run.metadata()))) {
              found.put(known, new Found(name, parameters, known));
            }
            if (alone) {
              namedAlone.add(known);
            }
          }
        });
    noteStems();
    return found.isEmpty()
        ? List.of()
        : withoutFailed(
                RunChoice.choose(List.copyOf(found.keySet()), options.runs(), notes), namedAlone)
            .stream()
            .map(run -> requireNonNull(found.get(run)))
            .toList();
  }

  /** A job that died half way is no measurement of its size. */
  private List<ProfileRun> withoutFailed(List<ProfileRun> runs, Set<ProfileRun> namedAlone) {
    List<ProfileRun> failed =
        runs.stream()
            .filter(run -> run.isJob() && !namedAlone.contains(run))
            .filter(run -> run.profiles().merge().status().state() == JobState.FAILED)
            .toList();
    if (failed.size() == runs.size()) {
      return runs;
    }
    failed.forEach(run -> notes.accept(run.name() + " is left out, since it failed"));
    return runs.stream().filter(run -> !failed.contains(run)).toList();
  }

  /** Extra-P's files have no runs or components to choose from. */
  public void refuseChoicesBesideExtrap() {
    if (!options.runs().isEmpty() || !options.components().isEmpty()) {
      refuseBesideExtrap(Message.anyOption("run", "component"));
    }
  }

  /** Refuses something that only runs go with, if there is one of Extra-P's files. */
  public void refuseBesideExtrap(Message what) {
    if (!extrapFiles().isEmpty()) {
      throw new BadInputException(
          Message.of(
              "%s has its own points and values, so it does not go with %s",
              extrapFiles().get(0), what));
    }
  }

  private void addFile(Input input) {
    Optional<ExtrapFormat> format = ExtrapFormat.of(input);
    if (format.isPresent() && options.format().isEmpty()) {
      format.get().read(input, table);
      extrapFiles.add(input.name());
    } else if (input.isPiped()) {
      throw ReadErrors.in(
          input.name(), "it is none of Extra-P's formats, and a run cannot come through a pipe");
    } else if (!input.isBlank()
        && options.format().isEmpty()
        && Formats.recognise(input, options).isEmpty()) {
      UnreadFormats.refuse(input);
      throw ReadErrors.in(
          input.name(),
          "it is no profile, nor Extra-P's text (with PARAMETER and POINTS lines), JSON (with measurements) or JSON Lines (with params)");
    } else {
      addRun(input.path());
    }
  }

  /** A directory is a run, or holds runs as its files or as its directories. */
  private void addDirectory(Path directory) {
    List<Path> entries =
        ReadErrors.naming(directory.toString(), () -> Directories.entries(directory));
    boolean isNamed = RunName.of(directory).hasParameters();
    List<Path> runs =
        entries.stream()
            .filter(entry -> isNamedRun(entry, isNamed))
            .filter(entry -> Files.isDirectory(entry) || Discovery.isProfile(entry, options))
            .toList();
    if (runs.isEmpty() && !Discovery.holdsProfiles(directory, entries, options)) {
      runs = entries.stream().filter(Files::isDirectory).toList();
    }
    if (runs.isEmpty()) {
      addRun(directory);
      return;
    }
    runs.forEach(this::addRun);
    Set<Path> taken = Set.copyOf(runs);
    List<String> skipped =
        entries.stream().filter(entry -> !taken.contains(entry)).map(Input::fileName).toList();
    if (!skipped.isEmpty()) {
      notes.accept(
          directory + ": skipped what is no run named like app.p8.r1: " + ReadErrors.some(skipped));
    }
  }

  /** In the directory of one run, a name like {@code wall.node1.json} does not make another. */
  private static boolean isNamedRun(Path entry, boolean inNamedDirectory) {
    RunName name = RunName.of(entry);
    return name.hasParameters()
        && (!inNamedDirectory || Files.isDirectory(entry) || !name.repetition().isEmpty());
  }

  private void addRun(Path path) {
    Group group = new Group(path, RunName.of(path), true);
    if (!Files.isDirectory(path)) {
      Path directory = path.resolveSibling("");
      RunName ofDirectory = RunName.of(directory);
      if (isNamedRun(path, false)) {
        group = new Group(directory, group.name, false);
      } else if (ofDirectory.hasParameters()) {
        group = new Group(directory, ofDirectory, true);
      }
    }
    groups.computeIfAbsent(group, unused -> new LinkedHashSet<>()).add(path);
  }

  private void noteStems() {
    List<String> stems =
        groups.keySet().stream()
            .filter(group -> group.name.hasParameters())
            .map(group -> group.name.stem())
            .distinct()
            .toList();
    if (stems.size() > 1) {
      notes.accept(
          "the runs are modelled together although their names start differently (%s); parameters come after the first dot"
              .formatted(ReadErrors.some(stems)));
    }
  }

  private static Path whole(Path path) {
    return path.toAbsolutePath().normalize();
  }
}
