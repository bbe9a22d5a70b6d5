package io.rankgrove.cli.architecture;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The modules of the build. Each has the package of its name. */
enum Part {
  MODEL("model"),
  SCHEMAS("schemas"),
  BROKER("deploy/broker"),
  CLIENT("ingest/client"),
  READERS("ingest/readers"),
  MERGE("merge"),
  QUERY("query"),
  CLI("cli");

  private final String folder;

  Part(String folder) {
    this.folder = folder;
  }

  /** What the names of its classes start with. */
  String prefix() {
    return "io.rankgrove." + name().toLowerCase(Locale.ROOT) + ".";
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
      return Class.forName(className, false, Part.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }
}
