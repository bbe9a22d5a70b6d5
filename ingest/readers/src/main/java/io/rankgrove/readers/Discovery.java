package io.rankgrove.readers;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.Directories;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Problems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Turns the paths that a user gave into files of known formats, each once. */
final class Discovery {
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

  private void addFile(Input input) {
    notEmpty(input);
    Format format =
        forced.or(() -> Formats.recognise(input)).orElseThrow(() -> unrecognised(input));
    if (add(format, input)) {
      addAll(format, Problems.naming(input.name(), () -> format.companions(input)));
    }
  }

  /** Profilers leave logs and text reports beside their profiles, so those are no error here. */
  private void addDirectory(Path directory) {
    List<Path> entries =
        Problems.naming(directory.toString(), () -> Directories.entries(directory));
    Set<Path> claimed = addClaimed(directory);
    List<String> skipped = new ArrayList<>();
    for (Path entry : entries) {
      if (!claimed.contains(entry)
          && !(Files.isRegularFile(entry) && addIfProfile(Input.of(entry, options.limits())))) {
        skipped.add(entry.getFileName() + (Files.isDirectory(entry) ? "/" : ""));
      }
    }
    if (skipped.size() == entries.size()) {
      throw Problems.in(
          directory.toString(),
          entries.isEmpty()
              ? "the directory is empty"
              : "no profile lies directly in this directory, which holds "
                  + Problems.some(skipped)
                  + "; name a profile or the directory of one run");
    }
    if (!skipped.isEmpty()) {
      notes.accept(directory + ": skipped what is no profile: " + Problems.some(skipped));
    }
  }

  private boolean addIfProfile(Input input) {
    Optional<Format> format =
        forced.isPresent() ? forced.filter(f -> f.recognises(input)) : Formats.recognise(input);
    format.ifPresent(known -> add(known, input));
    return format.isPresent();
  }

  /** Returns the directory's entries that are or hold the files that formats claim. */
  private Set<Path> addClaimed(Path directory) {
    Set<Path> entries = new HashSet<>();
    for (Format format : forced.map(List::of).orElseGet(Formats::all)) {
      List<Path> files = Problems.naming(directory.toString(), () -> format.claim(directory));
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
      throw Problems.in(input.name(), "the file is empty");
    }
    return input;
  }

  /** Returns whether the file is new. */
  private boolean add(Format format, Input input) {
    input.forgetHead();
    boolean isNew = identities.add(input.identity());
    if (isNew) {
      Problems.naming(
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
    return Problems.in(
        input.name(),
        "its start matches no known profile format ("
            + String.join(", ", Formats.names())
            + "); if it is one of them, name it with --from");
  }
}
