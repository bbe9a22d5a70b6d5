package io.rankgrove.run;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds programs as a shell does. */
final class Programs {
  private Programs() {}

  static Optional<Path> find(String word, String searchPath) {
    Stream<File> candidates =
        word.contains("/")
            ? Stream.of(new File(word))
            : Arrays.stream(searchPath.split(":", -1))
                .map(directory -> new File(directory.isEmpty() ? "." : directory, word));
    return candidates
        .filter(file -> file.isFile() && file.canExecute())
        .map(file -> file.toPath().toAbsolutePath())
        .findFirst();
  }
}
