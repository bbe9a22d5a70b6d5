package io.rankgrove.cli.architecture;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The modules that are libraries. */
enum Library {
  MODEL("model"),
  SCHEMAS("schemas"),
  CLIENT("ingest/client"),
  READERS("ingest/readers");

  private final String folder;

  Library(String folder) {
    this.folder = folder;
  }

  /** The names of its top-level classes, without those of tests. */
  List<String> classNames() {
    Path sources = Path.of(System.getProperty("rankgrove.home"), folder, "src/main/java");
    try (Stream<Path> files = Files.walk(sources)) {
      return files
          .map(file -> sources.relativize(file).toString().replace(File.separatorChar, '.'))
          .filter(name -> name.endsWith(".java") && !name.endsWith("package-info.java"))
          .map(name -> name.substring(0, name.length() - ".java".length()))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Class<?> load(String className) {
    try {
      return Class.forName(className, false, Library.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }
}
