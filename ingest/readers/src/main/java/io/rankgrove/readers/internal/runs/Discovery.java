package io.rankgrove.readers.internal.runs;

import static java.util.function.Predicate.not;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.Message;
import io.rankgrove.readers.ReadOptions;
import io.rankgrove.readers.internal.Directories;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.ReadErrors;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Turns the paths that a user gave into files of known formats, each once. */
final class Discovery {

  private static final Pattern NUMBER = Pattern.compile("\\d+");

  private final ReadOptions options;
  private final Optional<Format> forced;
  private final Consumer<String> notes;
  private final Map<Format, List<Input>> found = new LinkedHashMap<>();
  private final Set<String> identities = new HashSet<>();

  private Discovery(ReadOptions options, Consumer<String> notes) {
    this.options = options;
    this.notes = notes;
    forced = options.format().map(Formats::named);
  }

  static Map<Format, List<Input>> byFormat(
      List<Path> paths, ReadOptions options, Consumer<String> notes) {
    Discovery discovery = new Discovery(options, notes);
    for (Path path : paths.stream().distinct().toList()) {
      if (!path.equals(Input.STANDARD_INPUT) && Files.isDirectory(path)) {
        discovery.addDirectory(path);
      } else {
        discovery.addFile(Input.of(path, options.limits()));
      }
    }
    return discovery.found;
  }

  /** Whether any of a directory's entries is a profile, or part of one. */
  static boolean holdsProfiles(Path directory, List<Path> entries, ReadOptions options) {
    return entries.stream().anyMatch(entry -> isProfile(entry, options))
        || (!entries.isEmpty() && entries.stream().allMatch(entry -> mayBeProfile(entry, options)))
        || Formats.allowedBy(options).stream()
            .anyMatch(
                f -> !ReadErrors.naming(directory.toString(), () -> f.claim(directory)).isEmpty());
  }

  static boolean isProfile(Path file, ReadOptions options) {
    return Files.isRegularFile(file)
        && Formats.recogniseUnnamed(Input.of(file, options.limits()), options).isPresent();
  }

  private static boolean mayBeProfile(Path file, ReadOptions options) {
    return Files.isRegularFile(file)
        && Formats.recognise(Input.of(file, options.limits()), options).isPresent();
  }

  private void addFile(Input input) {
    notEmpty(input);
    if (forced.filter(named -> named.recognises(input)).isEmpty()) {
      UnreadFormats.refuse(input);
    }
    Format format =
        forced.or(() -> Formats.recognise(input, options)).orElseThrow(() -> unrecognised(input));
    if (add(format, input)) {
      addAll(format, ReadErrors.naming(input.name(), () -> format.companions(input)));
    }
  }

  /** Profilers leave logs and text reports beside their profiles, so those are no error here. */
  private void addDirectory(Path directory) {
    List<Path> entries =
        ReadErrors.naming(directory.toString(), () -> Directories.entries(directory));
    Set<Path> claimed = addClaimed(directory);
    List<Path> others = entries.stream().filter(not(claimed::contains)).toList();
    Set<Path> profiles = addProfiles(others, claimed.isEmpty());
    List<String> skipped =
        others.stream()
            .filter(not(profiles::contains))
            .map(entry -> entry.getFileName() + (Files.isDirectory(entry) ? "/" : ""))
            .toList();
    if (skipped.size() == entries.size()) {
      entries.stream()
          .filter(Files::isRegularFile)
          .forEach(file -> UnreadFormats.refuse(Input.of(file, options.limits())));
      throw ReadErrors.in(
          directory.toString(),
          entries.isEmpty()
              ? "the directory is empty"
              : "no profile lies directly in this directory, which holds "
                  + ReadErrors.some(skipped)
                  + "; name a profile or the directory of one run");
    }
    if (!skipped.isEmpty()) {
      notes.accept(directory + ": skipped what is no profile: " + ReadErrors.some(skipped));
    }
  }

  /**
   * Returns the entries that it takes. A file whose name differs from a profile's only in its
   * numbers is taken too, so that an empty or broken one is no rank gone unnoticed.
   */
  private Set<Path> addProfiles(List<Path> entries, boolean areAllEntries) {
    Map<Path, Input> files = new LinkedHashMap<>();
    Map<Path, Format> likely = new HashMap<>();
    Map<Path, Format> sure = new HashMap<>();
    for (Path entry : entries.stream().filter(Files::isRegularFile).toList()) {
      Input input = Input.of(entry, options.limits());
      files.put(entry, input);
      Optional<Format> format = Formats.recognise(input, options);
      format.ifPresent(known -> likely.put(entry, known));
      format
          .filter(known -> forced.isPresent() || known.isUnmistakable(input))
          .ifPresent(known -> sure.put(entry, known));
      input.forgetHead();
    }
    // An upload is a directory too, but of files that were all meant.
    boolean meant = sure.isEmpty() && areAllEntries && likely.size() == entries.size();
    Map<Path, Format> profiles = meant ? likely : sure;
    Map<String, Format> series = new HashMap<>();
    profiles.forEach((file, format) -> series.put(seriesOf(file), format));
    files.forEach(
        (file, input) -> {
          Format format = profiles.computeIfAbsent(file, unused -> series.get(seriesOf(file)));
          if (format != null) {
            add(format, likely.containsKey(file) ? input : notEmpty(input));
          }
        });
    return profiles.keySet();
  }

  private static String seriesOf(Path file) {
    return NUMBER.matcher(Input.fileName(file)).replaceAll("0");
  }

  /** Returns the directory's entries that are or hold the files that formats claim. */
  private Set<Path> addClaimed(Path directory) {
    Set<Path> entries = new HashSet<>();
    for (Format format : Formats.allowedBy(options)) {
      List<Path> files = ReadErrors.naming(directory.toString(), () -> format.claim(directory));
      addAll(format, files);
      files.forEach(file -> entries.add(directory.resolve(directory.relativize(file).getName(0))));
    }
    return entries;
  }

  private void addAll(Format format, List<Path> files) {
    files.forEach(file -> add(format, notEmpty(Input.of(file, options.limits()))));
  }

  static Input notEmpty(Input input) {
    if (input.isBlank()) {
      throw ReadErrors.in(input.name(), "the file is empty");
    }
    return input;
  }

  /** Returns whether the file is new. */
  private boolean add(Format format, Input input) {
    input.forgetHead();
    boolean isNew = identities.add(input.identity());
    if (isNew) {
      ReadErrors.naming(
          input.name(),
          () -> {
            input.reportTo(options.progress());
            return input;
          });
      found.computeIfAbsent(format, unused -> new ArrayList<>()).add(input);
    }
    return isNew;
  }

  private static BadInputException unrecognised(Input input) {
    return ReadErrors.in(
        input.name(),
        Message.of(
            "its start matches no known profile format (%s); if it is one of them, name it with %s",
            String.join(", ", Formats.names()), Message.option("from")));
  }
}
