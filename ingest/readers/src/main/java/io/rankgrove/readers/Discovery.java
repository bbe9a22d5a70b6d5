package io.rankgrove.readers;

import io.rankgrove.model.BadInputException;
import io.rankgrove.readers.internal.Format;
import io.rankgrove.readers.internal.Input;
import io.rankgrove.readers.internal.Problems;
import java.io.IOException;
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
import java.util.stream.Stream;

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
    if (input.isBlank()) {
      throw Problems.in(input.name(), "the file is empty");
    }
    add(forced.or(() -> Formats.recognise(input)).orElseThrow(() -> unrecognised(input)), input);
  }

  /** Profilers leave logs and text reports beside their profiles, so those are no error here. */
  private void addDirectory(Path directory) {
    List<Path> entries = Problems.naming(directory.toString(), () -> list(directory));
    List<String> skipped = new ArrayList<>();
    for (Path entry : entries) {
      if (!Files.isRegularFile(entry) || !addIfProfile(Input.of(entry, options.limits()))) {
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

  private void add(Format format, Input input) {
    if (identities.add(input.identity())) {
      found.computeIfAbsent(format, unused -> new ArrayList<>()).add(input);
    }
  }

  private static List<Path> list(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries
          .filter(entry -> !String.valueOf(entry.getFileName()).startsWith("."))
          .sorted()
          .toList();
    }
  }

  private static BadInputException unrecognised(Input input) {
    return Problems.in(
        input.name(),
        "its start matches no known profile format ("
            + String.join(", ", Formats.names())
            + "); if it is one of them, name it with --from");
  }
}
