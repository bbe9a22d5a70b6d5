package io.rankgrove.deploy;

import static org.awaitility.Awaitility.await;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The archive, unpacked once for all tests: outside the checkout, and read-only. */
final class Installation {
  static final String NAME = "rankgrove-" + System.getProperty("rankgrove.version");
  static final Path DEPLOY = ChildProcess.HOME.resolve("deploy");
  static final Path ARCHIVE = DEPLOY.resolve("archive/target/" + NAME + ".tar.gz");

  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final Path ROOT = unpack();

  static final Path HOME = ROOT.resolve(NAME);
  static final Path CACHE = ROOT.resolve("cache");
  static final Path PROFILE = HOME.resolve("examples/timemory/ranks_threads/per_thread/wall.json");

  private Installation() {}

  /** A command that inherits nothing from the build's environment but the path. */
  static ProcessBuilder command(Map<String, String> environment, List<String> words) {
    ProcessBuilder command = new ProcessBuilder(words);
    command.environment().keySet().retainAll(List.of("PATH"));
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    command.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1");
    command.environment().putAll(environment);
    return command;
  }

  static Run run(ProcessBuilder command) throws IOException {
    try (ChildProcess process = new ChildProcess(command)) {
      return process.awaitExit();
    }
  }

  /** A new directory that goes with the installation. JUnit's own warn of every link in them. */
  static Path newDirectory(String prefix) throws IOException {
    return Files.createTempDirectory(ROOT, prefix);
  }

  static Path unpackInto(Path directory) throws IOException {
    Path home = directory.resolve(NAME);
    shell("tar -xzf \"$1\" -C \"$2\" && chmod -R a-w \"$3\"", ARCHIVE, directory, home);
    return home;
  }

  /** Waits until no class data is being made in the background. */
  static void awaitClassData() {
    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .until(
            () -> {
              try (Stream<Path> files = Files.walk(CACHE, 3)) {
                return files.noneMatch(file -> file.endsWith("work"));
              }
            });
  }

  private static Path unpack() {
    try {
      Path root = Files.createTempDirectory("rankgrove-archive-");
      Files.createDirectory(root.resolve("cache"));
      Runtime.getRuntime().addShutdownHook(new Thread(Installation::remove));
      unpackInto(root);
      return root;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void remove() {
    try {
      shell("chmod -R u+w \"$1\" && rm -rf \"$1\"", ROOT);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void shell(String script, Path... arguments) throws IOException {
    Stream<String> words =
        Stream.concat(
            Stream.of("sh", "-c", script, "sh"), Stream.of(arguments).map(Path::toString));
    run(new ProcessBuilder(words.toList())).succeeded();
  }
}
