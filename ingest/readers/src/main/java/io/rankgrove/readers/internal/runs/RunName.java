package io.rankgrove.readers.internal.runs;

import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a name like {@code app.p8.n20.r1} says of a run.
 *
 * @param stem the text before the first dot
 * @param parameters as written, but with decimal points; none if it is no such name
 * @param repetition empty if there is none
 */
public record RunName(String stem, Map<String, String> parameters, String repetition) {
  /** The extensions that would read as a parameter. */
  private static final Pattern EXTENSION = Pattern.compile("(?i)\\.(h5|hdf5|sqlite3)$");

  /** Whatever might be part of the number is taken, so that it is refused and not cut short. */
  private static final Pattern PARAMETER =
      Pattern.compile(
          "(?<![A-Za-z])([A-Za-z]++(?:_[A-Za-z]++)*+)[_=]?(\\d(?:[\\d.,_]*\\d)?(?:[eE][-+]?\\d++)?)");

  private static final Set<String> REPETITION = Set.of("r", "rep", "run");

  /** The files of one run's processes have this in their names. */
  private static final String RANK = "rank";

  public static RunName of(Path path) {
    String name =
        EXTENSION.matcher(Input.fileName(path.toAbsolutePath().normalize())).replaceFirst("");
    int dot = name.indexOf('.');
    if (dot < 0) {
      return new RunName(name, Map.of(), "");
    }
    RunName usual = parse(path, name.substring(0, dot), name.substring(dot));
    // Only the repetition tells p4.r1 from a program whose name ends in a digit.
    return usual.parameters.isEmpty() && !usual.repetition.isEmpty()
        ? parse(path, "", name)
        : usual;
  }

  boolean hasParameters() {
    return !parameters.isEmpty();
  }

  private static RunName parse(Path path, String stem, String text) {
    Map<String, String> parameters = new LinkedHashMap<>();
    String repetition = "";
    for (Matcher found = PARAMETER.matcher(text); found.find(); ) {
      String name = found.group(1);
      String value = found.group(2).replace(',', '.');
      if (REPETITION.contains(name) && text.startsWith(".", found.start() - 1)) {
        repetition = value;
      } else if (!name.equals(RANK) && parameters.put(name, value) != null) {
        throw ReadErrors.in(path.toString(), "its name gives the parameter " + name + " twice");
      }
    }
    return new RunName(stem, parameters, repetition);
  }
}
