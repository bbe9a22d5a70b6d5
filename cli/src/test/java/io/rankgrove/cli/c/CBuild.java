package io.rankgrove.cli.c;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.rankgrove.cli.ChildProcess;
import io.rankgrove.cli.Run;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Builds and installs ingest/c, and builds its test programs against that. The JVMs of a test run
 * share the build. CFLAGS and LDFLAGS of the environment are added, which is how a sanitizer gets
 * in.
 */
final class CBuild {
  private static final Path SOURCE = ChildProcess.HOME.resolve("ingest/c");
  private static final Duration BUILD_PATIENCE = Duration.ofMinutes(15);
  private static Path directory;

  private CBuild() {}

  /** Skips the test unless each of these is on the PATH. */
  static void assumeInstalled(String... tools) {
    for (String tool : tools) {
      assumeTrue(
          Stream.of(System.getenv("PATH").split(File.pathSeparator))
              .anyMatch(entry -> Files.isExecutable(Path.of(entry, tool))),
          tool + " is not installed");
    }
  }

  static Path program(String name) throws IOException {
    return built("programs/" + name);
  }

  static Path library(String name) throws IOException {
    return built("prefix/lib/lib" + name + ".so");
  }

  private static synchronized Path built(String name) throws IOException {
    assumeTrue(System.getProperty("os.name").equals("Linux"), "the C library needs Linux");
    assumeInstalled("cmake", "make", "cc");
    if (directory == null) {
      int flags = Objects.hash(System.getenv("CFLAGS"), System.getenv("LDFLAGS"));
      Path shared = ChildProcess.HOME.resolve("cli/target/c-" + Integer.toHexString(flags));
      try (FileChannel lock =
          FileChannel.open(Files.createDirectories(shared).resolve("lock"), CREATE, WRITE)) {
        lock.lock();
        bringUpToDate(shared);
      }
      directory = shared;
    }
    assertThat(directory.resolve(name)).exists();
    return directory.resolve(name);
  }

  private static void bringUpToDate(Path root) throws IOException {
    Path prefix = root.resolve("prefix");
    Path library = root.resolve("library");
    cmake("-S", SOURCE, "-B", library, "-DCMAKE_INSTALL_LIBDIR=lib");
    cmake("--build", library, "-j3");
    cmake("--install", library, "--prefix", prefix);
    Path programs = root.resolve("programs");
    cmake("-S", SOURCE.resolve("test"), "-B", programs, "-DCMAKE_PREFIX_PATH=" + prefix);
    cmake("--build", programs, "-j3");
  }

  private static void cmake(Object... arguments) throws IOException {
    ProcessBuilder command = new ProcessBuilder("cmake");
    Arrays.stream(arguments).map(String::valueOf).forEach(command.command()::add);
    for (String flags : List.of("CFLAGS", "CXXFLAGS", "FFLAGS")) {
      command.environment().merge(flags, " -Wall -Wextra -Werror", String::concat);
    }
    Run run = new ChildProcess(command).awaitExit(BUILD_PATIENCE);
    assertThat(run.exitCode()).as("%s%s", run.out(), run.err()).isZero();
  }
}
