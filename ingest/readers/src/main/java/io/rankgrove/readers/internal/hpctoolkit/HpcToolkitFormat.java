package io.rankgrove.readers.internal.hpctoolkit;

import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Directories;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import io.rankgrove.readers.internal.RunPlan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A database: the directory that {@code hpcprof} writes. Any of its files stands for all. */
public final class HpcToolkitFormat implements Format {
  /** A file's part in a database, by its content, or by its name if that is damaged. */
  private enum Part {
    META("meta\\.db", "HPCTOOLKITmeta"),
    PROFILES("profile\\.db", "HPCTOOLKITprof"),
    EXPERIMENT("experiment\\.xml", "(?s)(<.*)?<(!DOCTYPE\\s+)?HPCToolkitExperiment"),
    METRICS(".*\\.metric-db", MetricFile.MAGIC),
    /** The same values by context, and the traces. */
    UNUSED("cct\\.db|trace\\.db", "HPCTOOLKIT(ctxt|trce)");

    private final Pattern name;
    private final Pattern start;

    Part(String name, String start) {
      this.name = Pattern.compile(name);
      this.start = Pattern.compile(start);
    }

    static Optional<Part> byContent(Input input) {
      String head = input.head().text();
      return Arrays.stream(values())
          .filter(part -> part.start.matcher(head).lookingAt())
          .findFirst();
    }

    static Optional<Part> byName(String fileName) {
      return Arrays.stream(values())
          .filter(part -> part.name.matcher(fileName).matches())
          .findFirst();
    }
  }

  @Override
  public String name() {
    return "hpctoolkit";
  }

  @Override
  public boolean recognises(Input input) {
    return Part.byContent(input).isPresent();
  }

  /** One rank's damaged file must be refused, not skipped as no profile. */
  @Override
  public List<Path> claim(Path directory) throws IOException {
    List<Path> parts = Directories.files(directory, HpcToolkitFormat::isPart);
    return parts.size() > 1 ? parts : List.of();
  }

  @Override
  public List<Path> companions(Input named) throws IOException {
    return named.siblings(HpcToolkitFormat::isPart);
  }

  @Override
  public List<RunPlan> runs(List<Input> inputs, ReadOptions options) {
    Map<Path, List<Input>> databases = new LinkedHashMap<>();
    for (Input input : inputs) {
      Path directory = input.path().toAbsolutePath().normalize().resolveSibling("");
      databases.computeIfAbsent(directory, unused -> new ArrayList<>()).add(input);
    }
    return databases.entrySet().stream()
        .map(
            run -> RunPlan.of(this, run.getValue(), options).named("" + run.getKey().getFileName()))
        .toList();
  }

  @Override
  public List<Reading> plan(List<Input> inputs, ReadOptions options, Consumer<String> notes) {
    Map<Part, List<Input>> parts = new EnumMap<>(Part.class);
    for (Input input : inputs) {
      Part part =
          Part.byContent(input).or(() -> Part.byName(input.fileName())).orElse(Part.EXPERIMENT);
      parts.computeIfAbsent(part, unused -> new ArrayList<>()).add(input);
    }
    if (parts.containsKey(Part.EXPERIMENT) && !parts.containsKey(Part.META)) {
      Input experiment = only(Part.EXPERIMENT, parts, inputs);
      List<Input> files = parts.getOrDefault(Part.METRICS, List.of());
      if (!files.isEmpty()) {
        notes.accept(
            "read %s with its %d metric-db files as one run"
                .formatted(experiment.name(), files.size()));
      }
      return List.of(
          new Reading(experiment, files, out -> XmlDatabase.read(experiment, files, options, out)));
    }
    Input meta = only(parts.containsKey(Part.METRICS) ? Part.EXPERIMENT : Part.META, parts, inputs);
    Input profiles = only(Part.PROFILES, parts, inputs);
    notes.accept("read %s with its %s as one run".formatted(meta.name(), profiles.fileName()));
    return List.of(
        new Reading(meta, List.of(profiles), out -> ProfileDb.read(meta, profiles, options, out)));
  }

  private static Input only(Part part, Map<Part, List<Input>> parts, List<Input> inputs) {
    List<Input> files = parts.getOrDefault(part, List.of());
    String name = part.name.pattern().replace("\\", "");
    if (files.isEmpty()) {
      throw ReadErrors.in(
          inputs.get(0).name(),
          "no " + name + " lies beside it; name the whole directory that hpcprof wrote");
    }
    if (files.size() > 1) {
      throw ReadErrors.in(
          files.get(1).name(),
          "it is a second %s beside %s; keep each database in a directory of its own"
              .formatted(name, files.get(0).fileName()));
    }
    return files.get(0);
  }

  private static boolean isPart(String fileName) {
    return Part.byName(fileName).isPresent();
  }
}
