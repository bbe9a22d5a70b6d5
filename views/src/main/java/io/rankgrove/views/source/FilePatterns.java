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

  /**
   * The files and directories that a path stands for, sorted. One of that very name wins. What
   * follows a {@code #} that is part of no name chooses among their runs, and stays after each.
   */
  public static List<String> files(String source) throws IOException {
    if (!Wildcards.isPattern(source)) {
      return List.of(source);
    }
    for (int end = source.length(); end > 0; end = source.lastIndexOf('#', end - 1)) {
      String path = source.substring(0, end);
      String choices = source.substring(end);
      List<String> found = Files.exists(Path.of(path)) ? List.of(path) : matches(path);
      if (!found.isEmpty()) {
        return found.stream().map(match -> match + choices).toList();
      }
    }
    throw new BadInputException("no file or directory matches '" + source + "'");
  }

  private static List<String> matches(String source) throws IOException {
    Path pattern = Path.of(source);
    List<Path> found = List.of(Objects.requireNonNullElse(pattern.getRoot(), Path.of("")));
    for (Path step : pattern) {
      List<Path> below = new ArrayList<>();
      for (Path directory : found) {
        below.addAll(entries(directory, step.toString()));
      }
      found = below;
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
