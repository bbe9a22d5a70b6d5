package io.rankgrove.readers.internal.timemory;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Fragment;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.timemory.ComponentSurvey.Section;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** timemory's JSON, flat or tree: chooses among the files of a run and gives them their ranks. */
public final class TimemoryFormat implements Format {
  private static final String USUAL_COMPONENT = "wall_clock";

  @Override
  public String name() {
    return "timemory";
  }

  @Override
  public boolean recognises(Input input) {
    return input.hasJsonKey("/timemory");
  }

  @Override
  public boolean hasComponents() {
    return true;
  }

  @Override
  public List<Reading> plan(List<Input> inputs, ReadOptions options, Consumer<String> notes) {
    List<RunFile> chosen = select(survey(inputs, options, notes), options.components());
    List<RunFile> files =
        DuplicateFiles.withOneLayoutEach(chosen, notes).stream()
            .filter(file -> !file.sections().isEmpty())
            .toList();
    Map<String, Long> fileCounts =
        components(files)
            .collect(Collectors.groupingBy(Component::id, TreeMap::new, Collectors.counting()));
    noteGrouping(files, fileCounts.keySet(), options, notes);
    String defaultMetric = defaultMetric(files);
    List<Reading> readings = new ArrayList<>();
    for (RunFile file : files) {
      boolean alone =
          components(List.of(file)).allMatch(c -> fileCounts.getOrDefault(c.id(), 0L) == 1);
      readings.add(
          new Reading(
              file.input(),
              out -> {
                out.metadata(Fragment.DEFAULT_METRIC, defaultMetric);
                file.declareRanks(out, alone);
                FileReading.read(file, out);
              }));
    }
    return readings;
  }

  private static List<RunFile> survey(
      List<Input> inputs, ReadOptions options, Consumer<String> notes) {
    List<RunFile> files = new ArrayList<>();
    List<String> skipped = new ArrayList<>();
    for (Input input : inputs) {
      String name = String.valueOf(input.path().getFileName());
      // timemory writes the difference from an earlier run beside the run, as wall.diff.json.
      boolean isDifference = inputs.size() > 1 && name.contains(".diff.");
      List<Section> sections =
          isDifference
              ? List.of()
              : ReadErrors.naming(input.name(), () -> ComponentSurvey.of(input));
      if (sections.isEmpty()) {
        skipped.add(name);
      } else {
        files.add(RunFile.of(input, sections, options.rank(), inputs.size()));
      }
    }
    if (files.isEmpty()) {
      throw ReadErrors.in(
          inputs.get(0).name(),
          "it holds no timemory component with 'ranks', 'mpi' or 'graph'; give a file such as"
              + " wall.json or wall.tree.json");
    }
    if (!skipped.isEmpty()) {
      notes.accept("skipped " + ReadErrors.some(skipped) + ": no measurements of this run");
    }
    return files;
  }

  private static List<RunFile> select(List<RunFile> files, List<String> names) {
    if (names.isEmpty()) {
      return files;
    }
    for (String name : names) {
      if (components(files).noneMatch(component -> component.isNamed(name))) {
        throw new BadInputException(
            ReadErrors.oneLine(
                "no component is named '"
                    + name
                    + "'; the known ones are: "
                    + components(files)
                        .map(Component::id)
                        .distinct()
                        .sorted()
                        .collect(Collectors.joining(", "))));
      }
    }
    return files.stream()
        .map(file -> file.keeping(s -> names.stream().anyMatch(s.component()::isNamed)))
        .toList();
  }

  private static void noteGrouping(
      List<RunFile> files, Set<String> components, ReadOptions options, Consumer<String> notes) {
    List<String> named =
        files.stream()
            .filter(file -> options.rank().isEmpty() && file.givenRank().isPresent())
            .map(file -> file.fileName() + " is rank " + file.givenRank().getAsInt())
            .toList();
    if (!named.isEmpty()) {
      notes.accept("ranks from file names: " + ReadErrors.some(named));
    }
    if (files.size() > 1) {
      notes.accept(
          "read "
              + files.size()
              + " timemory files as one run, with "
              + ReadErrors.some(components));
      DuplicateFiles.noteSums(files, notes);
    }
  }

  private static String defaultMetric(List<RunFile> files) {
    Comparator<Component> usualFirst = Comparator.comparing(c -> !c.id().equals(USUAL_COMPONENT));
    Component first = components(files).min(usualFirst.thenComparing(Component::id)).orElseThrow();
    return first.parts().get(0).metric().name();
  }

  private static Stream<Component> components(List<RunFile> files) {
    return files.stream().flatMap(file -> file.sections().stream()).map(Section::component);
  }
}
