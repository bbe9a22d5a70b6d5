package io.rankgrove.readers.internal.runs;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.scaling.internal.ScalingRun;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;

/**
 * One of the runs that {@link SeriesInputs} found.
 *
 * @param place its only file, or else its directory
 * @param choice what tells it from the other runs in that place; empty if there are none
 * @param label its place below what all the runs' places share, with slashes and no extension
 * @param parameters those of directories such as {@code compiler=gcc}, and of a {@link RunName}
 */
public record FoundRun(
    Path place, String choice, String label, Map<String, String> parameters, ProfileRun run) {
  private static final Pattern YEAR_AND_MONTH = Pattern.compile("/(19|20)\\d\\d(/[01]?\\d)?$");
  private static final Pattern EXTENSION = Pattern.compile("(?<=[^/])\\.[A-Za-z][A-Za-z0-9]*$");

  /**
   * Places the runs of one directory.
   *
   * @param ownDirectory that directory, if it stands for a run that is alone in it
   */
  static List<FoundRun> in(List<ProfileRun> runs, List<Path> ownDirectory) {
    Map<Path, Integer> sharing = new HashMap<>();
    runs.forEach(run -> sharing.merge(placeOf(run), 1, Integer::sum));
    return runs.stream()
        .map(
            run -> {
              boolean takesDirectory =
                  runs.size() == 1 && !ownDirectory.isEmpty() && run.paths().size() > 1;
              Path place = takesDirectory ? ownDirectory.get(0) : placeOf(run);
              boolean isAlone =
                  (Files.isDirectory(place) ? runs.size() : sharing.getOrDefault(place, 1)) == 1;
              String name =
                  runs.size() == 1 && !ownDirectory.isEmpty() && !run.isJob()
                      ? Input.fileName(ownDirectory.get(0))
                      : run.name();
              Map<String, String> parameters = parametersIn(place);
              return new FoundRun(
                  place, isAlone ? "" : run.name(), "", parameters, run.knownAs(name, parameters));
            })
        .toList();
  }

  static List<FoundRun> labelled(List<FoundRun> runs) {
    Path shared = runs.get(0).holder();
    for (FoundRun run : runs) {
      while (shared.getParent() != null && !run.holder().startsWith(shared)) {
        shared = shared.getParent();
      }
    }
    // The year and month of a date that is spread over directories stay, though all runs share
    // them.
    Path top = Path.of(YEAR_AND_MONTH.matcher(shared.toString()).replaceFirst("/"));
    List<FoundRun> brief = runs.stream().map(run -> run.labelledBelow(top, true)).toList();
    return brief.stream().map(FoundRun::label).distinct().count() == runs.size()
        ? brief
        : runs.stream().map(run -> run.labelledBelow(top, false)).toList();
  }

  /** What to call it in messages, and as the source of another command. */
  public String name() {
    return choice.isEmpty() ? place.toString() : place + "#" + choice;
  }

  public ScalingRun toRead(String shownAs) {
    return new ScalingRun(shownAs, parameters, run.metadata(), () -> run.profiles().merge().data());
  }

  /** When its last file was written, since the epoch. */
  public long modifiedMs() {
    return run.paths().stream()
        .mapToLong(
            file ->
                ReadErrors.naming(
                    file.toString(), () -> Files.getLastModifiedTime(file).toMillis()))
        .max()
        .orElse(0);
  }

  /** The run of an upload, whose label is all that is known of where it came from. */
  public FoundRun uploadedAs(String changed) {
    Map<String, String> all = new TreeMap<>(parameters);
    List.of(changed.split("/", -1)).forEach(level -> addAssignments(level, all));
    return new FoundRun(place, choice, changed, all, run);
  }

  /** Equal for one run that was reached by two ways, as through a link. */
  List<?> identity() {
    Path first = run.paths().get(0);
    return List.of(ReadErrors.naming(first.toString(), first::toRealPath), choice);
  }

  private FoundRun labelledBelow(Path top, boolean withoutExtension) {
    String below =
        StreamSupport.stream(top.relativize(whole()).spliterator(), false)
            .map(Input::fileName)
            .collect(Collectors.joining("/"));
    if (!choice.isEmpty()) {
      below = below.isEmpty() ? choice : below + "/" + choice;
    } else if (withoutExtension && Files.isRegularFile(place)) {
      below = EXTENSION.matcher(below).replaceFirst("");
    }
    return new FoundRun(place, choice, below, parameters, run);
  }

  /** What holds it: the place that it shares, or else the directory above. */
  private Path holder() {
    return choice.isEmpty() ? whole().resolveSibling("") : whole();
  }

  private Path whole() {
    return place.toAbsolutePath().normalize();
  }

  private static Path placeOf(ProfileRun run) {
    List<Path> files = run.paths();
    Path directory = files.get(0).resolveSibling("");
    return files.size() == 1
        ? files.get(0)
        : directory.toString().isEmpty() ? Path.of(".") : directory;
  }

  private static Map<String, String> parametersIn(Path place) {
    Map<String, String> parameters = new TreeMap<>();
    boolean isFile = Files.isRegularFile(place);
    if (isFile) {
      parameters.putAll(namedLikeARun(place.resolveSibling("")));
    }
    parameters.putAll(namedLikeARun(place));
    for (Path level : place) {
      String name = Input.fileName(level);
      boolean isLast = isFile && level.equals(place.getFileName());
      addAssignments(isLast ? EXTENSION.matcher(name).replaceFirst("") : name, parameters);
    }
    return parameters;
  }

  private static Map<String, String> namedLikeARun(Path path) {
    try {
      return RunName.of(path).parameters();
    } catch (BadInputException e) {
      // A commit's hash in a name can look like a parameter that is given twice.
      return Map.of();
    }
  }

  private static void addAssignments(String name, Map<String, String> parameters) {
    for (String item : name.split(",", -1)) {
      int equals = item.indexOf('=');
      if (equals > 0) {
        parameters.put(item.substring(0, equals), item.substring(equals + 1));
      }
    }
  }
}
