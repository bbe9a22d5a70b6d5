package io.rankgrove.readers.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Lists directories in order of name, without their hidden entries. */
public final class Directories {
  private Directories() {}

  public static List<Path> entries(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries
          .filter(entry -> !String.valueOf(entry.getFileName()).startsWith("."))
          .sorted()
          .toList();
    }
  }

  /** The regular files whose name, without {@code .gz}, is wanted. */
  public static List<Path> files(Path directory, Predicate<String> wanted) throws IOException {
    return entries(directory).stream()
        .filter(entry -> wanted.test(Input.fileName(entry)) && Files.isRegularFile(entry))
        .toList();
  }
}
