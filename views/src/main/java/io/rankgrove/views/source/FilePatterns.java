package io.rankgrove.views.source;

import io.rankgrove.model.BadInputException;
import io.rankgrove.model.internal.names.Wildcards;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Paths with {@link Wildcards}, which stand for several runs. */
public final class FilePatterns {
  private FilePatterns() {}

  /** The files and directories that a path stands for, sorted. One of that very name wins. */
  public static List<String> files(String source) throws IOException {
    if (!Wildcards.isPattern(source) || Files.exists(Path.of(source))) {
      return List.of(source);
    }
    Path pattern = Path.of(source);
    List<Path> found = List.of(Objects.requireNonNullElse(pattern.getRoot(), Path.of("")));
    for (Path step : pattern) {
      List<Path> below = new ArrayList<>();
      for (Path directory : found) {
        below.addAll(entries(directory, step.toString()));
      }
      found = below;
    }
    if (found.isEmpty()) {
      throw new BadInputException("no file or directory matches '" + source + "'");
    }
    return found.stream().map(Path::toString).sorted().toList();
  }

  /** As in a shell, a wildcard does not find hidden files. */
  private static List<Path> entries(Path directory, String step) throws IOException {
    if (!Wildcards.isPattern(step) || !Files.isDirectory(directory)) {
      return Stream.of(directory.resolve(step)).filter(Files::exists).toList();
    }
    try (Stream<Path> entries = Files.list(directory)) {
      return entries
          .map(entry -> entry.getFileName().toString())
          .filter(name -> step.startsWith(".") || !name.startsWith("."))
          .filter(Wildcards.matching(step))
          .map(directory::resolve)
          .toList();
    }
  }
}
